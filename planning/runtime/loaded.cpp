#include "planning/runtime/loaded.hpp"

#include <ec/plan.hpp>
#include <filesystem>
#include <map>
#include <set>

#include "base/lazy.hpp"
#include "base/text.hpp"
#include "dispatch/environment.hpp"
#include "dispatch/plan.hpp"
#include "planning/runtime/arrange.hpp"
#include "planning/runtime/files.hpp"
#include "resources/cores/core_set.hpp"
#include "resources/devices/state.hpp"

namespace ec::detail::planning {
namespace {

/// What has changed since `entry` was measured, or empty.
std::string staleness(const bundle_record& bundle, const bundle_entry& entry) {
  const planning_record& now = *bundle.planning;
  if (entry.axes != now.axes) return "the metric or the key of " + entry.id;
  // A program need not have the adapters that its plan was made with.
  if (now.inputs != 0 && entry.inputs != now.inputs) return "the adapter of " + entry.id;
  for (const variant_record& each : bundle.variants) {
    const variant_entry* known =
        find_entry(entry.variants, each.qualified_name, &variant_entry::name);
    if (known != nullptr && !known->is_about(each.source)) {
      return "the code or the compiler flags of " + known->name;
    }
  }
  return {};
}

class measured_plan final : public bundle_plan {
 public:
  /// A stale plan has no times, but a variant that is still the same is still wrong. One from an
  /// extension that has changed counts as unmeasured, and leaves the rest as they are.
  measured_plan(const bundle_state& bundle, const bundle_entry& entry, std::string problem = {})
      : variants_(bundle.variants.size()),
        problem_(std::move(problem)),
        is_metered_(!entry.meter.empty()) {
    const bool stale = !staleness(*bundle.record, entry).empty();
    for (std::size_t i = 0; i < variants_.size(); ++i) {
      const variant_state& variant = bundle.variants[i];
      const variant_entry* known =
          find_entry(entry.variants, variant.record->qualified_name, &variant_entry::name);
      if (known == nullptr || !known->is_about(variant.record->source)) continue;
      variants_[i].rejected = known->rejected;
      if (stale || !known->rejected.empty()) continue;
      variants_[i].outrun = known->outrun;
      variants_[i].verified = known->verified;
      for (const profile& each : known->profiles) {
        if (each.points.empty()) continue;
        variants_[i].profiles.push_back(
            {each.key, each.resources, each.points, each.bounded, {}, each.inputs});
      }
    }
  }

  [[nodiscard]] const std::string& problem() const override { return problem_; }

  [[nodiscard]] bool has_times() const override {
    return std::ranges::any_of(variants_,
                               [](const variant_entry& each) { return !each.profiles.empty(); });
  }
  [[nodiscard]] bool is_metered() const override { return is_metered_; }
  [[nodiscard]] const variant_entry& entry_of(const variant_state& variant) const {
    return variants_[variant.index];
  }

  [[nodiscard]] const std::string* rejection(const variant_state& variant) const override {
    const std::string& why = variants_[variant.index].rejected;
    return why.empty() ? nullptr : &why;
  }

  [[nodiscard]] std::vector<planned_table> arrange(
      const std::vector<candidate>& usual) const override {
    std::set<double> keys;
    for (const variant_entry& variant : variants_) {
      for (const profile& each : variant.profiles) keys.insert(each.key);
    }
    std::vector<planned_table> tables;
    for (const double key : keys) tables.push_back({key, arrange_ranges(usual, variants_, key)});
    return tables;
  }

  [[nodiscard]] std::optional<double> seconds(const variant_state& variant, double key,
                                              double metric,
                                              const lease_bounds* held) const override {
    if (variant.index >= variants_.size()) return std::nullopt;
    const resource_set got =
        held != nullptr ? resource_set{held->min_cores, held->device, held->model} : resource_set{};
    // On the usual inputs if it can be. The most cores that it has, or failing that the fewest that
    // were timed; then the fastest.
    std::optional<std::tuple<bool, bool, std::size_t, double>> best;
    for (const profile& each : variants_[variant.index].profiles) {
      const resource_set& timed = each.resources;
      if (each.key != key) continue;
      if (held != nullptr && (timed.device != got.device || timed.model != got.model)) continue;
      const std::size_t cores = held != nullptr ? timed.cores : 0;
      const std::tuple rank(!each.inputs.empty(), cores > got.cores,
                            std::max(cores, got.cores) - std::min(cores, got.cores),
                            seconds_at(each.points, metric));
      if (!best || rank < *best) best = rank;
    }
    return best ? std::optional(std::get<double>(*best)) : std::nullopt;
  }

  [[nodiscard]] bool was_measured(const variant_state& variant, double key,
                                  double metric) const override {
    return std::ranges::any_of(variants_[variant.index].profiles, [&](const profile& each) {
      return each.key == key && metric <= each.points.back().metric;
    });
  }

 private:
  /// By `variant_state::index`.
  std::vector<variant_entry> variants_;
  std::string problem_;
  bool is_metered_;
};

/// Guarded by the runtime's lock.
struct plan_sources {
  struct file {
    std::optional<plan_contents> contents;
    std::string problem;
  };

  /// What `ec::use_plan` has named, latest first.
  std::vector<std::string> shipped;
  /// Each is read once, since one may serve many bundles.
  std::map<std::string, file> files;

  const file& read(const std::string& path) {
    const auto [entry, added] = files.try_emplace(path);
    try {
      if (added) entry->second.contents = read_plan(path);
    } catch (const bad_plan& failure) {
      entry->second.problem = failure.what();
    } catch (const std::bad_alloc&) {
      entry->second.problem = "there is no memory to read it";
    }
    return entry->second;
  }
};

plan_search search(const std::string& path, bool must_exist, const bundle_record& bundle) {
  const auto unusable = [&](const std::string& why) {
    return "not using the plan '" + path + "': " + why;
  };
  const auto& [contents, problem] = lazy<plan_sources>().read(path);
  if (!problem.empty()) return {path, {}, unusable(problem)};
  if (!contents) return {path, {}, must_exist ? unusable("there is no such file") : ""};
  const machine_entry* here = find_entry(*contents, this_machine(), &machine_entry::machine);
  if (here == nullptr && !contents->empty()) {
    return {
        path,
        {},
        unusable("it is for another machine: " + machine_difference(contents->front().machine))};
  }
  const bundle_entry* entry =
      here != nullptr ? find_entry(here->bundles, bundle.id, &bundle_entry::id) : nullptr;
  if (entry == nullptr) return {path, {}, {}};
  const std::string changed = staleness(bundle, *entry);
  return {path, *entry,
          changed.empty() ? ""
                          : unusable("it is stale: there has been a change to " + changed +
                                     "; run `ecbundle plan` again")};
}

}  // namespace

plan_search find_plan(const bundle_record& bundle) {
  if (environment().plan_off || bundle.planning == nullptr || bundle.planning->load == nullptr)
    return {};
  const std::scoped_lock lock(runtime_mutex());
  const std::string path = plan_path(bundle);
  const bool named = !environment().plan_file.empty();
  plan_search found = path.empty() ? plan_search{} : search(path, false, bundle);
  for (const std::string& file : lazy<plan_sources>().shipped) {
    if (named || (found.entry && found.problem.empty())) break;
    plan_search other = search(file, true, bundle);
    // The user's own rejections stand until a shipped plan is better.
    const bool is_usable = other.entry && other.problem.empty();
    if (found.problem.empty() || is_usable || (!found.entry && !other.problem.empty()))
      found = std::move(other);
  }
  return found;
}

void install_plan(bundle_state& bundle, const bundle_entry& entry) {
  // The first ranking lists any new variants, and the second keeps hold of the plan for good.
  for (const bool knows_variants : {false, true}) {
    {
      const std::scoped_lock lock(runtime_mutex());
      bundle.plan = knows_variants ? new measured_plan(bundle, entry) : nullptr;
      invalidate_rankings();
    }
    current_ranking(bundle);
  }
}

const variant_entry& entry_in(const bundle_plan* plan, const variant_state& variant) {
  return plan != nullptr ? static_cast<const measured_plan*>(plan)->entry_of(variant)
                         : lazy<variant_entry>();
}

resource_set resources_in(const lease& held) {
  const device_use* first = held.devices;
  while (first != nullptr && first->next_device != nullptr) first = first->next_device;
  if (first != nullptr) {
    const device_state& leased = first->target->state();
    return {0, leased.name, leased.description.model};
  }
  return {held.cores != nullptr ? held.cores->members.size() : 0};
}

}  // namespace ec::detail::planning

ec::detail::lease_bounds ec::detail::resources_of(const lease& held) {
  planning::resource_set got = planning::resources_in(held);
  return {got.cores, all, std::move(got.device), std::move(got.model)};
}

const ec::detail::bundle_plan* ec::detail::load_plan(const bundle_state& bundle) {
  using namespace planning;
  const int callers_errno = errno;
  const plan_search found = find_plan(*bundle.record);
  if (!environment().plan_file.empty() ||
      std::ranges::count(lazy<plan_sources>().shipped, found.file) != 0) {
    expect_plan();
    if (!found.problem.empty()) warn_of_plan_once(found.problem);
  }
  errno = callers_errno;
  if (!found.entry && found.problem.empty()) return nullptr;
  return new measured_plan(bundle, found.entry.value_or(bundle_entry{}), printable(found.problem));
}

void ec::use_plan(std::string_view file) {
  using namespace detail;
  using namespace detail::planning;
  // It is read later, perhaps from another directory.
  std::error_code ignored;
  const std::string path = std::filesystem::absolute(file, ignored);
  const std::scoped_lock lock(runtime_mutex());
  auto& sources = lazy<plan_sources>();
  std::erase(sources.shipped, path);
  sources.shipped.insert(sources.shipped.begin(), path);
  sources.files.erase(path);
  for (bundle_state* bundle : loaded_bundles()) bundle->plan.reset();
  invalidate_rankings();
}
