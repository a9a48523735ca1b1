#include "dispatch/registry.hpp"

#include <pthread.h>

#include <cstdlib>
#include <cstring>
#include <ec/detail/planning.hpp>
#include <memory>

#include "dispatch/environment.hpp"
#include "dispatch/plan.hpp"
#include "dispatch/text.hpp"
#include "dispatch/typos.hpp"

namespace ec::detail {
namespace {

std::atomic<call_watcher> watching{nullptr};

std::vector<bundle_state*>& all_bundles() {
  static auto* const bundles = new std::vector<bundle_state*>;
  return *bundles;
}

/// The position of the first item that names `variant`, or the size of the list.
std::size_t position_in(const std::vector<std::string>& items, const variant_record& variant) {
  const auto found = std::ranges::find_if(
      items, [&](const std::string& item) { return names(item, variant.qualified_name); });
  return static_cast<std::size_t>(found - items.begin());
}

variant_state describe(const variant_record& record, const bundle_state& bundle) {
  const environment_options& options = environment();
  variant_state state{
      .record = &record,
      .bundle = &bundle,
      .index = static_cast<std::size_t>(&record - bundle.record->variants.data()),
      .name = record.name,
      .id = record.qualified_name + bundle.id.substr(bundle.name.size()),
      .traits = {record.traits.begin(), record.traits.end()},
      .requirements = {},
      .disabled =
          !record.indispensable && position_in(options.disabled, record) < options.disabled.size(),
      .preferred = position_in(options.preferred, record) < options.preferred.size()};
  for (const clause_record& clause : record.clauses) state.requirements.emplace_back(clause.text);
  return state;
}

void check_abi(const bundle_record& record) {
  if (record.abi == abi_version) return;
  // This runs from static initialisers, and the record cannot be read: there is no way to go on.
  print_line("error: code generated for ABI version " + std::to_string(record.abi) +
             " is linked with a runtime of version " + std::to_string(abi_version) +
             "; run `ecbundle generate` again and rebuild");
  std::abort();
}

const clause_record* first_unmet(const variant_record& variant) {
  for (const clause_record& clause : variant.clauses) {
    if (clause.kind == clause_class::configuration && !clause.test(nullptr, nullptr))
      return &clause;
  }
  return nullptr;
}

std::vector<candidate> usual_order(const bundle_state& bundle) {
  std::vector<candidate> order;
  std::optional<candidate> last_resort;
  for (const variant_state& variant : bundle.variants) {
    const candidate each{&variant, first_unmet(*variant.record),
                         *bundle.plan != nullptr ? (*bundle.plan)->rejection(variant) : nullptr};
    // A bundle that cannot throw must run something, if all else fails.
    if (each.rejection != nullptr && variant.record->indispensable) {
      last_resort = candidate{&variant};
    } else {
      order.push_back(each);
    }
  }
  if (last_resort) order.push_back(*last_resort);
  return order;
}

}  // namespace

std::recursive_mutex& runtime_mutex() {
  static auto* const mutex = [] {
    // The child cannot unlock: its thread has a new id, which does not own the mutex.
    pthread_atfork([] { runtime_mutex().lock(); }, [] { runtime_mutex().unlock(); },
                   [] { std::construct_at(&runtime_mutex()); });
    return new std::recursive_mutex;
  }();
  return *mutex;
}

bundle_state& state_of(bundle_record& record) {
  check_abi(record);
  if (bundle_state* state = record.state.load(std::memory_order_acquire)) return *state;
  const std::scoped_lock lock(runtime_mutex());
  if (bundle_state* state = record.state.load(std::memory_order_relaxed)) return *state;

  bundle_state& state = *all_bundles().emplace_back(new bundle_state{});
  state.record = &record;
  state.name = record.name;
  state.id = record.id;
  record.state.store(&state, std::memory_order_release);
  return state;
}

const ranking& current_ranking(bundle_state& bundle) {
  if (const ranking* order = bundle.current.load(std::memory_order_acquire)) return *order;
  // `ec::set` takes the same lock, so all clauses see one state of the settings.
  const std::scoped_lock lock(runtime_mutex());
  if (const ranking* order = bundle.current.load(std::memory_order_relaxed)) return *order;

  // Left until now, so that loading a library costs little and reads no variable.
  if (bundle.variants.empty()) {
    warn_of_typos_once(loaded_bundles());
    for (const variant_record& variant : bundle.record->variants) {
      bundle.variants.push_back(describe(variant, bundle));
    }
    std::ranges::stable_sort(bundle.variants, {}, [](const variant_state& variant) {
      return position_in(environment().preferred, *variant.record);
    });
  }

  if (!bundle.plan) {
    const planning_record* planning = bundle.record->planning;
    bundle.plan = planning != nullptr ? planning->load(*bundle.record) : nullptr;
  }

  std::vector<candidate> order = usual_order(bundle);
  auto kept = std::ranges::find_if(bundle.rankings, [&](const ranking& known) {
    return known.plan == *bundle.plan && known.usual == order;
  });
  if (kept == bundle.rankings.end()) {
    kept = bundle.rankings.emplace(kept, std::move(order), *bundle.plan);
  }
  // An unregistered bundle is still called by late destructors, but no longer hears of `ec::set`.
  if (bundle.loaded) {
    bundle.current.store(&*kept, std::memory_order_release);
    if (!environment().trace && current_watcher() == nullptr) kept->publish(*bundle.record);
  }
  return *kept;
}

void invalidate_rankings() {
  for (bundle_state* bundle : all_bundles()) {
    // Only a loaded bundle has a ranking.
    if (bundle->current.exchange(nullptr) != nullptr) bundle->record->publish(0, nullptr);
  }
}

void watch_calls(call_watcher watcher) {
  const std::scoped_lock lock(runtime_mutex());
  if (watching.exchange(watcher) != watcher) invalidate_rankings();
}

call_watcher current_watcher() { return watching.load(std::memory_order_relaxed); }

std::vector<bundle_state*> loaded_bundles() {
  std::vector<bundle_state*> loaded = all_bundles();
  std::erase_if(loaded, [](const bundle_state* bundle) { return !bundle->loaded; });
  return loaded;
}

registration::registration(std::span<bundle_record* const> bundles) : bundles_(bundles) {
  for (bundle_record* record : bundles_) state_of(*record);
}

registration::~registration() {
  const std::scoped_lock lock(runtime_mutex());
  for (bundle_record* record : bundles_) {
    bundle_state& state = state_of(*record);
    state.loaded = false;
    state.current.store(nullptr, std::memory_order_relaxed);
    record->publish(0, nullptr);
  }
}

}  // namespace ec::detail
