// Reading a plan's JSON.
#pragma once

#include <string_view>

#include "planning/runtime/model.hpp"

namespace ec::detail::planning {

/// Throws `bad_plan`, which names the first thing that is wrong and where. What it returns meets
/// the conditions in model.hpp and time_curve.hpp.
EC_API plan_contents parse_plan(std::string_view text);

}  // namespace ec::detail::planning
