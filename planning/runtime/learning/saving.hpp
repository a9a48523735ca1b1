// Adding what a process has learned to its plans.
#pragma once

namespace ec::detail::planning {

/// As `ec::save_learned`, but a failure draws a line on standard error. A forked child saves
/// nothing, unless it has begun to learn by itself. Needs the runtime's lock.
void save_at_exit();

}  // namespace ec::detail::planning
