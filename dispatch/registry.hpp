// The runtime's knowledge of each bundle. Nothing here is ever freed, so calls read it unlocked.
#pragma once

#include <atomic>
#include <deque>
#include <ec/detail/planning.hpp>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "base/runtime_lock.hpp"
#include "dispatch/ranking.hpp"

namespace ec::detail {

namespace planning {
class experience;
}

struct variant_state {
  const variant_record* record;
  const bundle_state* bundle;
  /// Its position in `bundle->variants`, which for one that is built in is that in the wrapper.
  std::size_t index;
  /// Null if it is built in.
  const extension_record* extension;
  /// Never null.
  const variant_planning* planning;
  std::string name;
  std::string id;
  std::vector<std::string> traits;
  std::vector<std::string> requirements;
  bool disabled;
  bool preferred;
  /// Its place in EC_PREFER; past the end if it is not there.
  std::size_t preference;
  /// Why it last declined, in any call. Guarded by the runtime's lock.
  mutable std::string last_decline{};
  /// How often that has been noted. It is read atomically.
  mutable unsigned declines = 0;
  /// About how many bound calls it has run, likewise.
  mutable unsigned bound_runs = 0;
};

struct bundle_state {
  bundle_record* record;
  std::string name;
  std::string id;
  std::vector<const extension_record*> extensions;
  /// Those built in, in static order, and then those of each extension. They are added when a
  /// ranking is next needed.
  std::deque<variant_state> variants;
  /// Unset until it has been looked for; null if there is none.
  std::optional<const bundle_plan*> plan;
  /// Null until a call needs it, and again after `ec::set`.
  std::atomic<const ranking*> current{nullptr};
  /// Each distinct ranking so far, since another thread may still be reading an old one.
  std::list<ranking> rankings;
  bool loaded = true;
  /// Null until a call has been timed.
  mutable std::atomic<planning::experience*> seen{nullptr};

  /// For `strategy_frame`: how many there are, and how many calls have been detoured needlessly.
  std::atomic<unsigned> scopes{0};
  std::atomic<unsigned> needless_detours{0};
};

/// The name may be qualified. That of a template means all its combinations of EC_TUNE.
bool is_named(const variant_record& variant, std::string_view name);

EC_API bundle_state& state_of(bundle_record& record);

/// It may test configuration clauses, so it must not be called under the lock.
EC_API const ranking& current_ranking(bundle_state& bundle);

/// Makes every bundle test its configuration clauses again. Needs the lock.
EC_API void invalidate_rankings();

/// Lets the wrapper decide what it can, or nothing if the runtime must see every call. Needs the
/// lock.
void publish_ranking(bundle_state& bundle);

/// The bundles whose code is loaded. Needs the lock.
std::vector<bundle_state*> loaded_bundles();

}  // namespace ec::detail
