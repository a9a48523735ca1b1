#include "dispatch/registry.hpp"

#include <cstdlib>
#include <memory>
#include <tuple>

#include "base/cancellation.hpp"
#include "base/text.hpp"
#include "dispatch/environment.hpp"
#include "dispatch/extension.hpp"
#include "dispatch/learning.hpp"
#include "dispatch/observers.hpp"
#include "dispatch/plan.hpp"
#include "dispatch/setting.hpp"
#include "dispatch/typos.hpp"

namespace ec::detail {
namespace {

/// Counts the times that rankings have been made void. Guarded by the runtime's lock.
constinit std::uint64_t invalidations = 0;

std::vector<bundle_state*>& all_bundles() {
  static auto* const bundles = new std::vector<bundle_state*>;
  return *bundles;
}

/// The position of the first item that names `variant`, or the size of the list.
std::size_t position_in(const std::vector<std::string>& items, const variant_record& variant) {
  const auto found =
      std::ranges::find_if(items, [&](const std::string& item) { return is_named(variant, item); });
  return static_cast<std::size_t>(found - items.begin());
}

variant_state describe(const variant_record& record, const bundle_state& bundle,
                       const extension_record* extension) {
  const environment_options& options = environment();
  const std::size_t preference = position_in(options.preferred, record);
  const bool name_is_taken =
      std::ranges::count(bundle.variants, record.name, &variant_state::name) != 0;
  variant_state state{
      .record = &record,
      .bundle = &bundle,
      .index = bundle.variants.size(),
      .extension = extension,
      .planning = record.planning != nullptr && bundle.record->planning != nullptr
                      ? record.planning
                      : &no_variant_planning,
      .name = extension != nullptr && name_is_taken ? record.qualified_name : record.name,
      .id = record.qualified_name + bundle.id.substr(bundle.name.size()),
      .traits = {traits_of(record).begin(), traits_of(record).end()},
      .requirements = {},
      .disabled =
          !record.indispensable && position_in(options.disabled, record) < options.disabled.size(),
      .preferred = preference < options.preferred.size(),
      .preference = preference};
  for (const clause_record& clause : record.clauses) state.requirements.emplace_back(clause.text);
  return state;
}

/// Left until a ranking is needed, so that loading a library costs little and reads no variable.
void describe_new_variants(bundle_state& bundle) {
  if (bundle.variants.empty()) warn_of_typos_once(loaded_bundles());
  std::size_t position = 0;
  const auto add = [&](std::span<const variant_record> records, const extension_record* from) {
    for (const variant_record& each : records) {
      if (position++ == bundle.variants.size())
        bundle.variants.push_back(describe(each, bundle, from));
    }
  };
  add(bundle.record->variants, nullptr);
  for (const extension_record* each : bundle.extensions) add(each->variants, each);
}

void check_abi(const bundle_record& record) {
  if (record.abi == abi_version) return;
  // This runs from static initialisers, and the record cannot be read: there is no way to go on.
  print_line("error: code generated for ABI version " + std::to_string(record.abi) +
             " is linked with a runtime of version " + std::to_string(abi_version) +
             "; run `ecbundle generate` again and rebuild");
  std::abort();
}

/// Sends every call to the runtime.
void withdraw(bundle_record& record) {
  record.quick.store(nullptr, std::memory_order_relaxed);
  record.publish(0, nullptr);
}

const clause_record* first_unmet(const variant_record& variant) {
  for (const clause_record& clause : variant.clauses) {
    if (clause.kind == clause_class::configuration && !clause.test(nullptr, nullptr))
      return &clause;
  }
  return nullptr;
}

/// Lets go of the lock while it tests the clauses, which all see one state of the settings.
std::vector<candidate> test_configuration(const bundle_state& bundle,
                                          std::unique_lock<std::recursive_mutex>& lock) {
  std::vector<candidate> all;
  for (const variant_state& variant : bundle.variants)
    all.push_back({&variant, nullptr, *bundle.plan ? (*bundle.plan)->rejection(variant) : nullptr});
  const frozen_settings as_they_are;
  lock.unlock();
  for (candidate& each : all) each.unmet = first_unmet(*each.variant->record);
  lock.lock();
  return all;
}

std::vector<candidate> usual_order(const std::vector<candidate>& tested) {
  std::vector<candidate> order;
  std::optional<candidate> last_resort;
  for (const candidate& each : tested) {
    // A bundle that cannot throw must run something, if all else fails.
    if (each.rejection != nullptr && each.variant->record->indispensable) {
      last_resort = candidate{each.variant};
    } else {
      order.push_back(each);
    }
  }
  // Extensions go ahead of what is built in, and among themselves by name, not by when they came.
  std::ranges::stable_sort(order, {}, [](const candidate& each) {
    const extension_record* from = each.variant->extension;
    return std::tuple(
        each.variant->preference, -std::int64_t{each.variant->record->rank}, from == nullptr,
        std::string_view(from != nullptr ? from->variants.front().qualified_name : ""));
  });
  if (last_resort) order.push_back(*last_resort);
  return order;
}

}  // namespace

bool is_named(const variant_record& variant, std::string_view name) {
  return names(name, variant.qualified_name) ||
         (variant.is_tuned && names(name, without_arguments(variant.qualified_name)));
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
  const uncancellable in_the_runtime;
  std::unique_lock lock(runtime_mutex());
  if (const ranking* order = bundle.current.load(std::memory_order_relaxed)) return *order;

  describe_new_variants(bundle);
  if (!bundle.plan) {
    const planning_record* planning = bundle.record->planning;
    bundle.plan =
        planning != nullptr && planning->load != nullptr ? planning->load(bundle) : nullptr;
  }

  const bundle_plan* const plan = *bundle.plan;
  std::vector<const strategy_record*> strategies;
  if (bundle.record->strategy.choose != nullptr) strategies.push_back(&bundle.record->strategy);
  for (const extension_record* each : bundle.extensions) {
    if (each->strategy.choose != nullptr) strategies.insert(strategies.begin(), &each->strategy);
  }
  const bool learns = is_to_learn(bundle);
  const std::uint64_t before = invalidations;
  std::vector<candidate> order = usual_order(test_configuration(bundle, lock));
  auto kept = std::ranges::find_if(bundle.rankings, [&](const ranking& known) {
    return known.plan == plan && (known.learning != nullptr) == learns && known.usual == order &&
           known.strategies == strategies;
  });
  if (kept == bundle.rankings.end()) {
    kept = bundle.rankings.emplace(kept, std::move(order), plan, std::move(strategies), learns);
  }
  // An unregistered bundle is still called by late destructors, but no longer hears of `ec::set`.
  // And after a change meanwhile, this one serves only the call that had begun.
  if (bundle.loaded && invalidations == before) {
    bundle.current.store(&*kept, std::memory_order_release);
    publish_ranking(bundle);
  }
  return *kept;
}

void invalidate_rankings() {
  ++invalidations;
  for (bundle_state* bundle : all_bundles()) {
    // Only a loaded bundle has a ranking.
    if (bundle->current.exchange(nullptr) != nullptr) withdraw(*bundle->record);
  }
  announce_release();
}

void publish_ranking(bundle_state& bundle) {
  const ranking* order = bundle.current.load(std::memory_order_relaxed);
  if (order == nullptr) return;
  if (environment().trace || calls_are_watched()) return withdraw(*bundle.record);
  bundle.record->quick.store(&order->quick(), std::memory_order_release);
  if (bundle.record->detoured || !order->strategies.empty()) {
    bundle.record->publish(0, nullptr);
  } else {
    order->publish(*bundle.record);
  }
}

std::vector<bundle_state*> loaded_bundles() {
  std::vector<bundle_state*> loaded = all_bundles();
  std::erase_if(loaded, [](const bundle_state* bundle) { return !bundle->loaded; });
  return loaded;
}

registration::registration(std::span<bundle_record* const> bundles) : bundles_(bundles) {
  if (is_refused_plugin(bundles)) bundles_ = {};
  const std::scoped_lock lock(runtime_mutex());
  for (bundle_record* record : bundles_) apply_known_extensions(state_of(*record));
}

registration::~registration() {
  const std::scoped_lock lock(runtime_mutex());
  for (bundle_record* record : bundles_) {
    bundle_state& state = state_of(*record);
    state.loaded = false;
    state.current.store(nullptr, std::memory_order_relaxed);
    withdraw(*record);
  }
}

}  // namespace ec::detail
