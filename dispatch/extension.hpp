// Variants and strategies from other libraries.
#pragma once

#include "dispatch/registry.hpp"

namespace ec::detail {

/// Gives a bundle that has just been loaded the extensions that came before it. Needs the lock.
void apply_known_extensions(bundle_state& bundle);

/// Whether `load_plugin` is at work on this thread, and these records are of another ABI. If so, it
/// will refuse the plugin, and they must not be read.
bool is_refused_plugin(std::span<bundle_record* const> bundles);

}  // namespace ec::detail
