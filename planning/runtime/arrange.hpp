// From profiles to a short table of metric ranges, each with its variants in order.
#pragma once

#include "dispatch/ranking.hpp"
#include "planning/runtime/model.hpp"

namespace ec::detail::planning {

/// `entries` has one for each variant, by its index. Only its profiles for `key` count,
/// and there must be some.
EC_API std::vector<planned_range> arrange_ranges(const std::vector<candidate>& usual,
                                                 const std::vector<variant_entry>& entries,
                                                 double key);

}  // namespace ec::detail::planning
