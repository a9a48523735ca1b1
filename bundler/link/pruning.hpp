// `generate --plan`: leaving out the combinations of EC_TUNE that a plan has found to win nowhere.
#pragma once

#include "bundler/model.hpp"
#include "planning/runtime/model.hpp"

namespace ec::bundler {

/// Nowhere is at no metric, for no key, and on none of the plan's machines. What was never raced
/// stays, and so do all if none that always runs would be left.
void leave_out_losers(bundle& linked, const detail::planning::plan_contents& plan);

}  // namespace ec::bundler
