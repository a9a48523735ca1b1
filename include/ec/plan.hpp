// Shipping a plan with a program. See docs/plans.md.
#pragma once

#include <ec/detail/api.hpp>
#include <string_view>

namespace ec {

/// Has bundles follow the plan in `file` from their next call on, unless EC_PLAN is set or the
/// user's cache has a plan for them. A file that cannot be used draws one line on standard error.
EC_API void use_plan(std::string_view file);

}  // namespace ec
