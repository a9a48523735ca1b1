#include "planning/runtime/learning/lookout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/clock.hpp"
#include "base/lazy.hpp"
#include "base/runtime_lock.hpp"
#include "base/thread.hpp"

namespace ec::detail::planning {
namespace {

/// Guarded by the runtime's lock.
using sleepers = std::vector<sleeper*>;
constinit std::atomic<bool> is_running{false};

void keep_watch() {
  // What it wakes is soon back, if it is still being called.
  for (bool had_some = true;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    const std::scoped_lock lock(runtime_mutex());
    auto& all = lazy<sleepers>();
    if (!std::exchange(had_some, !all.empty()) && all.empty()) return (void)(is_running = false);
    std::erase_if(all, [time = now()](sleeper* each) { return !each->wake_what_is_due(time); });
  }
}

/// A forked child has no such thread, so its calls must ask for one.
const fork_handlers waking([] {
  is_running = false;
  if (sleepers* all = lazy_instance<sleepers>) {
    for (sleeper* each : *all) each->wake_what_is_due(INFINITY);
  }
});

}  // namespace

bool is_lookout_running() { return is_running.load(std::memory_order_relaxed); }

void watch_over(sleeper& one) {
  {
    const std::scoped_lock lock(runtime_mutex());
    auto& all = lazy<sleepers>();
    if (std::ranges::count(all, &one) == 0) all.push_back(&one);
    if (is_running.exchange(true)) return;
  }
  if (!start_background_thread(keep_watch)) is_running = false;
}

}  // namespace ec::detail::planning
