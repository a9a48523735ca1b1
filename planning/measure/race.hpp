// Racing the combinations of EC_TUNE, so that only the few that can win are verified and profiled.
#pragma once

#include <set>

#include "planning/verify/verifier.hpp"

namespace ec::detail::planning {

/// Of these variants, those that another combination of their template beats at every size tried.
/// One that fails is not among them, so that verifying it says how.
std::set<std::size_t> outrun_among(const std::vector<std::size_t>& variants, const subject& of,
                                   sandbox& runner, verifier& verifying);

}  // namespace ec::detail::planning
