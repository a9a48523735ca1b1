#pragma once

#include "planning/runtime/model.hpp"

namespace ec::detail::planning {

/// As JSON, in the current format.
EC_API std::string plan_text(const plan_contents& plan);

}  // namespace ec::detail::planning
