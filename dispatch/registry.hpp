// The runtime's knowledge of each bundle. Nothing here is ever freed, so calls read it unlocked.
#pragma once

#include <atomic>
#include <ec/detail/records.hpp>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "dispatch/ranking.hpp"

namespace ec::detail {

struct variant_state {
  const variant_record* record;
  const bundle_state* bundle;
  /// Its position in the static order.
  std::size_t index;
  std::string name;
  std::string id;
  std::vector<std::string> traits;
  std::vector<std::string> requirements;
  bool disabled;
  bool preferred;
  /// Why it last declined, in any call. Guarded by the runtime's lock.
  mutable std::string last_decline{};
};

struct bundle_state {
  bundle_record* record;
  std::string name;
  std::string id;
  /// In the order in which to try them.
  std::vector<variant_state> variants;
  /// Unset until it has been looked for; null if there is none.
  std::optional<const bundle_plan*> plan;
  /// Null until a call needs it, and again after `ec::set`.
  std::atomic<const ranking*> current{nullptr};
  /// Each distinct ranking so far, since another thread may still be reading an old one.
  std::list<ranking> rankings;
  bool loaded = true;
};

/// Guards every slow path of the runtime, and is held across `fork`. Recursive, because
/// configuration clauses are evaluated under it and may call bundles.
EC_API std::recursive_mutex& runtime_mutex();

bundle_state& state_of(bundle_record& record);

EC_API const ranking& current_ranking(bundle_state& bundle);

/// Makes every bundle test its configuration clauses again. Needs the lock.
void invalidate_rankings();

/// Hears of each variant that a call is about to run. While there is one, no wrapper decides alone.
using call_watcher = void (*)(const variant_state&);
EC_API void watch_calls(call_watcher watcher);
call_watcher current_watcher();

/// The bundles whose code is loaded. Needs the lock.
std::vector<bundle_state*> loaded_bundles();

}  // namespace ec::detail
