// Turns an EC_MAPREDUCE function into variants. The compiler does the lowering itself: each variant
// is one line that hands the description to <ec/detail/mapreduce/lowerings.hpp>.
#pragma once

#include "bundler/model.hpp"

namespace ec::bundler {

/// In the rest of an expression that starts so, a description brings no `ec::buffer` to the host.
inline constexpr std::string_view leave_buffers = "(void)::ec::detail::mapreduce::buffer_notes()";

/// Each keeps the description's own clauses, traits and metric. `triple` names the target.
std::vector<variant> lower(const variant& description, std::string_view triple);

}  // namespace ec::bundler
