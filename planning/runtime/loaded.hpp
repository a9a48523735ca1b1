// Finding a bundle's plan, judging whether it still holds, and putting it to use.
#pragma once

#include <optional>

#include "dispatch/registry.hpp"
#include "planning/runtime/model.hpp"

namespace ec::detail::planning {

struct plan_search {
  std::string file;
  /// This machine's, even if it is stale.
  std::optional<bundle_entry> entry;
  /// Why its times cannot be used, in a whole sentence. Empty if they can, or if there is no plan.
  std::string problem;
};

/// Prints nothing, and never throws for what is in a file.
EC_API plan_search find_plan(const bundle_record& bundle);

/// Has the bundle follow as much of `entry` as is up to date, in place of any file.
EC_API void install_plan(bundle_state& bundle, const bundle_entry& entry);

/// What of it is in use. `plan` may be null.
const variant_entry& entry_in(const bundle_plan* plan, const variant_state& variant);

/// The resources in a lease, as a profile names them.
EC_API resource_set resources_in(const lease& held);

}  // namespace ec::detail::planning
