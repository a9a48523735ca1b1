#include "planning/runtime/experience.hpp"

#include <thread>

#include "dispatch/learning.hpp"

namespace ec::detail::planning {

track_record::news track_record::add(double metric, double seconds, std::uint64_t of_calls) {
  constexpr double least_surprise = 0.3;
  const double earlier = std::exchange(surprise, 0);
  if (!times.empty()) {
    const prediction& expected = at(metric);
    const double off = std::log(seconds / expected.seconds);
    const double scatter = expected.error * std::sqrt(static_cast<double>(expected.nearby));
    if (expected.nearby != 0 && std::abs(off) > least_surprise + (2 * scatter)) surprise = off;
  }
  const bool has_changed = surprise * earlier > 0;
  times.add(metric, seconds);
  if (has_changed) {
    surprise = 0;
    for (const double beside : {1 / 1.19, 1.0, 1.19}) times.keep_latest(metric * beside, 2);
  }
  times.keep_latest(metric, memory);
  calls += of_calls;
  asked.reset();
  return has_changed ? news::change : surprise != 0 ? news::surprise : news::none;
}

const prediction& track_record::at(double metric) const {
  if (!asked || asked->first != metric) asked = {metric, times.at(metric)};
  return asked->second;
}

experience& experience::of(const bundle_state& bundle) {
  experience* known = bundle.seen.load(std::memory_order_acquire);
  if (known != nullptr) return *known;
  auto made = std::make_unique<experience>();
  return bundle.seen.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
}

experience::access::access(experience& to, bool patient) {
  const unsigned own = forks_so_far() + 1;
  for (unsigned holder = to.lock_.load(std::memory_order_relaxed);; holder = 0) {
    if (holder == 0 && to.lock_.compare_exchange_strong(holder, own, std::memory_order_acquire))
      break;
    if (!patient || holder != own) return;
    std::this_thread::yield();
  }
  held_ = &to;
}

experience::access::~access() {
  if (held_ != nullptr) held_->lock_.store(0, std::memory_order_release);
}

track_record* experience::record_for(const variant_state& variant, double key,
                                     const resource_set& resources) {
  for (track_record& each : records) {
    if (each.variant == &variant && each.key == key && each.resources == resources) return &each;
  }
  if (std::ranges::count(keys_, key) == 0) {
    if (keys_.size() == max_plan_keys || !std::isfinite(key)) return nullptr;
    keys_.push_back(key);
  }
  // Of what leases, one small call shows only the fixed cost.
  const bool leases = resources != resource_set{};
  return &records.emplace_back(track_record{&variant, key, resources, cost_model(leases ? 0 : 1)});
}

void note_call(const variant_state& variant, double key, const resource_set& resources,
               double metric, double seconds, bool patient) noexcept try {
  const experience::access seen(experience::of(*variant.bundle), patient);
  if (track_record* record = seen ? seen->record_for(variant, key, resources) : nullptr)
    record->add(metric, seconds);
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it is only a sample.
}

}  // namespace ec::detail::planning

std::optional<ec::detail::observed_time> ec::detail::time_observed(const variant_state& variant,
                                                                   double key, double metric,
                                                                   const lease_bounds* got) {
  using namespace planning;
  experience* const known = variant.bundle->seen.load(std::memory_order_acquire);
  if (known == nullptr) return std::nullopt;
  const experience::access seen(*known, true);
  if (!seen) return std::nullopt;
  std::optional<std::pair<std::size_t, observed_time>> best;
  for (const track_record& each : seen->records) {
    if (each.variant != &variant || each.key != key || each.calls == 0) continue;
    if (got != nullptr && each.resources.device != got->device) continue;
    // On the nearest number of cores; with no such wish, on the best resources.
    const std::size_t cores = got != nullptr ? got->min_cores : each.resources.cores;
    const std::size_t gap =
        std::max(cores, each.resources.cores) - std::min(cores, each.resources.cores);
    const prediction& expected = each.at(metric);
    if (!best || std::pair(gap, expected.seconds) < std::pair(best->first, best->second.seconds))
      best = {gap, {expected.seconds, each.calls, expected.distance <= octave}};
  }
  return best ? std::optional(best->second) : std::nullopt;
}
