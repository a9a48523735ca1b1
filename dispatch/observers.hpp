// Those who want to see every call.
#pragma once

#include <ec/observer.hpp>

#include "dispatch/registry.hpp"

namespace ec::detail {

/// Hears of each variant before it runs, where an observer would miss one that crashes.
using call_watcher = void (*)(const variant_state&);
EC_API void watch_calls(call_watcher watcher);

/// If so, no wrapper may decide alone.
bool calls_are_watched();

/// Tells the watcher. Returns whether observers want to hear how it ends.
bool announce_run(const variant_state& chosen);

void report_run(const decision& ended) noexcept;

}  // namespace ec::detail
