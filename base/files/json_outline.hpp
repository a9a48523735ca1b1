// What is checked of JSON before it is parsed.
#pragma once

#include "base/files/json.hpp"

namespace ec::detail::files {

/// One quick pass, for what the parser would let through: any depth and size, and a name that an
/// object has twice. Throws `std::invalid_argument`. Bad syntax is left to the parser.
void check_outline(std::string_view text, std::size_t most_depth, const json_limits& most);

}  // namespace ec::detail::files
