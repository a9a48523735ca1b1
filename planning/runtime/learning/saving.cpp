#include "planning/runtime/learning/saving.hpp"

#include <cstdlib>
#include <ec/plan.hpp>
#include <map>

#include "base/lazy.hpp"
#include "dispatch/environment.hpp"
#include "planning/runtime/experience.hpp"
#include "planning/runtime/files.hpp"
#include "planning/runtime/loaded.hpp"
#include "planning/runtime/store.hpp"

namespace ec::detail::planning {
namespace {

/// The stored points stay outside of what this process knows.
void add_learned(profile learned, variant_entry& into) {
  const auto stored = std::ranges::find_if(
      into.profiles, [&](const profile& each) { return each.same_subject(learned); });
  if (stored == into.profiles.end()) return into.profiles.push_back(std::move(learned));
  const double least = learned.points.front().metric;
  const double greatest = learned.points.back().metric;
  std::erase_if(stored->points, [&](const timed_point& each) {
    return each.metric >= least && each.metric <= greatest;
  });
  stored->points.insert(std::ranges::upper_bound(stored->points, least, {}, &timed_point::metric),
                        learned.points.begin(), learned.points.end());
  stored->learned_from += learned.learned_from;
}

/// Times that are stale go. The rejection of a variant that has not changed stays.
void add_learned(const bundle_entry& learned, bundle_entry& into) {
  if (!into.meter.empty()) return;
  if (into.axes != learned.axes || (learned.inputs != 0 && into.inputs != learned.inputs)) {
    for (variant_entry& each : into.variants) each.profiles.clear(), each.settled = 0;
    into.axes = learned.axes;
    into.inputs = learned.inputs;
  }
  for (const variant_entry& variant : learned.variants) {
    const variant_entry blank{.name = variant.name, .code = variant.code, .reach = variant.reach};
    variant_entry& known = find_or_add(into.variants, blank, &variant_entry::name);
    if (!known.is_about({{}, variant.code, variant.reach})) known = blank;
    if (!known.rejected.empty()) continue;
    for (const profile& each : variant.profiles) add_learned(each, known);
  }
  limit_keys(learned, into);
}

/// Nothing if no call has been timed since the last time.
std::optional<bundle_entry> news_of(const bundle_state& bundle) {
  const planning_record* planning = bundle.record->planning;
  experience* const known = bundle.seen;
  if (known == nullptr || planning == nullptr || planning->metric.value == nullptr ||
      planning->load == nullptr)
    return std::nullopt;
  const experience::access seen(*known, true);
  if (!seen || std::ranges::none_of(
                   seen->records, [](const track_record& each) { return each.calls > each.saved; }))
    return std::nullopt;
  bundle_entry entry{bundle.id, planning->axes, planning->inputs};
  const std::scoped_lock lock(runtime_mutex());
  for (const variant_state& variant : bundle.variants) {
    const variant_record& record = *variant.record;
    auto& profiles = entry.variants
                         .emplace_back(variant_entry{.name = record.qualified_name,
                                                     .code = record.source.code,
                                                     .reach = record.source.reach})
                         .profiles;
    for (track_record& each : seen->records) {
      // A profile of such a variant is along its own metric.
      if (each.variant != &variant || each.times.empty() ||
          variant.planning->metric.value != nullptr)
        continue;
      profiles.push_back({.key = each.key,
                          .resources = each.resources,
                          .points = each.times.curve(),
                          .learned_from = each.calls - std::exchange(each.saved, each.calls)});
    }
  }
  return entry;
}

}  // namespace

void save_at_exit() {
  // Each time, so that it comes before the end of a library that was loaded since.
  static constinit unsigned forks = 0;
  forks = forks_so_far();
  std::atexit([] {
    try {
      if (forks == forks_so_far()) save_learned();
    } catch (const std::exception& failure) {
      print_line(failure.what());
    }
  });
}

}  // namespace ec::detail::planning

void ec::save_learned() {
  using namespace detail;
  using namespace detail::planning;
  if (environment().plan_off) return;
  std::unique_lock lock(runtime_mutex());
  const std::vector<bundle_state*> all = loaded_bundles();
  lock.unlock();
  std::map<std::string, std::vector<bundle_entry>> files;
  for (const bundle_state* bundle : all) {
    if (auto news = news_of(*bundle)) files[plan_path(*bundle->record)].push_back(*std::move(news));
  }
  for (const auto& [path, entries] : files) {
    update_store(path, [&](machine_entry& here) {
      for (const bundle_entry& each : entries)
        add_learned(
            each, find_or_add(here.bundles, {each.id, each.axes, each.inputs}, &bundle_entry::id));
    });
  }
}
