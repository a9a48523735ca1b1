// The runtime's knowledge of each bundle. Nothing here is ever freed, so calls read it unlocked.
#pragma once

#include <atomic>
#include <ec/detail/records.hpp>
#include <list>
#include <mutex>
#include <string>
#include <vector>

namespace ec::detail {

struct variant_state {
  const variant_record* record;
  const bundle_state* bundle;
  std::string name;
  std::string id;
  std::vector<std::string> traits;
  std::vector<std::string> requirements;
  bool disabled;
  bool preferred;
  /// Why it last declined, in any call. Guarded by the runtime's lock.
  mutable std::string last_decline{};
};

struct candidate {
  const variant_state* variant;
  /// The first configuration clause that is false, or null.
  const clause_record* unmet;

  friend bool operator==(const candidate&, const candidate&) = default;
};

/// The variants in the order in which to try them, under one state of the settings.
using ranking = std::vector<candidate>;

struct bundle_state {
  bundle_record* record;
  std::string name;
  std::string id;
  /// In the order in which to try them.
  std::vector<variant_state> variants;
  /// Null until a call needs it, and again after `ec::set`.
  std::atomic<const ranking*> current{nullptr};
  /// Each distinct ranking so far, since another thread may still be reading an old one.
  std::list<ranking> rankings;
  bool loaded = true;
};

/// Guards every slow path of the runtime, and is held across `fork`. Recursive, because
/// configuration clauses are evaluated under it and may call bundles.
std::recursive_mutex& runtime_mutex();

bundle_state& state_of(bundle_record& record);

const ranking& current_ranking(bundle_state& bundle);

/// Makes every bundle test its configuration clauses again. Needs the lock.
void invalidate_rankings();

/// The bundles whose code is loaded. Needs the lock.
std::vector<bundle_state*> loaded_bundles();

}  // namespace ec::detail
