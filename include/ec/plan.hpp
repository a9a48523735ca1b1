// Shipping a plan with a program, and adding to one. See docs/plans.md and docs/learning.md.
#pragma once

#include <ec/detail/api.hpp>
#include <string_view>

namespace ec {

/// Has bundles follow the plan in `file` from their next call on, unless EC_PLAN is set or the
/// user's cache has a plan for them. A file that cannot be used draws one line on standard error.
EC_API void use_plan(std::string_view file);

/// Adds what bundles have learned to their plans, unless EC_PLAN is off. Throws
/// `std::runtime_error` if a file cannot be written, and leaves that as it was.
EC_API void save_learned();

/// Has `ecbundle plan` minimise what `read` counts, such as "joules", in place of time. It gives a
/// running total, and is called in forked children. Call this once, before `ec::run_tool`, or from
/// a static initialiser of the library that is planned.
EC_API void use_meter(std::string_view unit, double (*read)());

}  // namespace ec
