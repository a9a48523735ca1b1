#include "dispatch/registry.hpp"

#include <pthread.h>

#include <cstdlib>
#include <cstring>
#include <memory>

#include "dispatch/environment.hpp"
#include "dispatch/text.hpp"
#include "dispatch/typos.hpp"

namespace ec::detail {
namespace {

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

/// For `bundle_record::publish`: zero unless the static order is the right one.
std::uint64_t open_variants(const ranking& order) {
  if (environment().trace) return 0;
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < std::min(order.size(), inline_variants); ++i) {
    const variant_state& variant = *order[i].variant;
    if (variant.record != &variant.bundle->record->variants[i]) return 0;
    if (!variant.disabled && order[i].unmet == nullptr) word |= std::uint64_t{1} << i;
  }
  return word;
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

  ranking order;
  for (const variant_state& variant : bundle.variants) {
    order.push_back({&variant, first_unmet(*variant.record)});
  }
  auto kept = std::ranges::find(bundle.rankings, order);
  if (kept == bundle.rankings.end()) kept = bundle.rankings.insert(kept, std::move(order));
  // An unregistered bundle is still called by late destructors, but no longer hears of `ec::set`.
  if (bundle.loaded) {
    bundle.current.store(&*kept, std::memory_order_release);
    bundle.record->publish(open_variants(*kept));
  }
  return *kept;
}

void invalidate_rankings() {
  for (bundle_state* bundle : all_bundles()) {
    // Only a loaded bundle has a ranking.
    if (bundle->current.exchange(nullptr) != nullptr) bundle->record->publish(0);
  }
}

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
    record->publish(0);
  }
}

}  // namespace ec::detail
