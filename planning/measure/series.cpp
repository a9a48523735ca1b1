#include "planning/measure/series.hpp"

namespace ec::detail::planning {
namespace {

/// With no resources yet. Nothing if no case with this key suits the variant.
std::optional<timing_series> series_in(const survey& taken, const adapter_record& adapter,
                                       std::size_t variant, double key,
                                       std::vector<const test_case*>& suiting) {
  std::vector<const test_case*> keyed;
  for (const test_case& each : taken.cases) {
    if (each.key != key || each.how.values != special::none) continue;
    keyed.push_back(&each);
    if (each.admits[variant] && each.has_answer) suiting.push_back(&each);
  }
  if (suiting.empty()) return std::nullopt;
  timing_series made{
      variant, key, {}, &adapter, keyed.front()->size, 0, UINT64_MAX, taken.boundaries[variant]};
  const std::uint64_t first = suiting.front()->size;
  const std::uint64_t last = suiting.back()->size;
  for (const test_case* each : keyed) {
    if (each->size < first) made.least_size = each->size + 1;
    // A whole octave, or it may be a clause such as `n % 64 == 0`.
    if (each->size > last && keyed.back()->size > 2 * last) {
      made.greatest_size = std::min(made.greatest_size, each->size - 1);
    }
  }
  return made;
}

}  // namespace

std::uint64_t timing_series::size_for(double metric) const {
  const sample* below = nullptr;
  const sample* above = nullptr;
  for (const sample& each : samples) {
    if (each.metric <= metric && (below == nullptr || each.metric > below->metric)) below = &each;
    if (each.metric >= metric && (above == nullptr || each.metric < above->metric)) above = &each;
  }
  if (below == nullptr || above == nullptr || below->metric == above->metric) {
    return (below != nullptr ? below : above)->size;
  }
  const double part = (log_metric(metric) - log_metric(below->metric)) /
                      (log_metric(above->metric) - log_metric(below->metric));
  return static_cast<std::uint64_t>(
      std::round(std::expm1(std::lerp(log_metric(static_cast<double>(below->size)),
                                      log_metric(static_cast<double>(above->size)), part))));
}

double timing_series::expected_seconds(std::uint64_t size) const {
  double least = INFINITY;
  for (const sample& each : samples) {
    const double times = static_cast<double>(size + 1) / static_cast<double>(each.size + 1);
    if (times > 0.6 && times < 1.6)
      least = std::min(least, each.seconds * std::max(times * times, 1.0));
  }
  return std::isinf(least) ? 0 : least;
}

std::optional<std::uint64_t> timing_series::greatest_sampled() const {
  if (samples.empty()) return std::nullopt;
  return std::ranges::max(samples, {}, &sample::size).size;
}

std::uint64_t timing_series::nearest_size(std::uint64_t size) const {
  return std::ranges::min(samples, {},
                          [&](const sample& each) {
                            return std::max(each.size, size) - std::min(each.size, size);
                          })
      .size;
}

inputs_by_key inputs_to_time(verifier& verifying, const subject& of) {
  inputs_by_key found;
  for (const variant_entry& variant : of.entry.variants) {
    for (const profile& known : variant.profiles) found[known.key];
  }
  // The reference first, since it takes the widest range of inputs.
  std::vector<std::size_t> variants{of.planning->reference};
  for (std::size_t i = 0; i < of.size(); ++i) {
    const variant_entry& entry = of.entry.variants[i];
    if (entry.rejected.empty() && entry.unchecked.empty()) variants.push_back(i);
  }
  for (const std::size_t variant : variants) {
    const std::vector<const adapter_record*> own = of.adapters_of(variant);
    std::set<double> served;
    // Any that is in use already will do, before one more is.
    for (const bool may_add : {false, true}) {
      for (const adapter_record* adapter : own) {
        for (const test_case& each : verifying.survey_of(of, *adapter).cases) {
          const bool has_room = found.contains(each.key) || found.size() < max_plan_keys;
          if (!std::isfinite(each.key) || !has_room || !each.admits[variant] || !each.has_answer ||
              each.how.values != special::none || served.contains(each.key))
            continue;
          std::vector<const adapter_record*>& used = found[each.key];
          const bool is_used = std::ranges::count(used, adapter) != 0;
          if (may_add && !is_used) used.push_back(adapter);
          if (may_add || is_used) served.insert(each.key);
        }
      }
    }
  }
  return found;
}

std::vector<timing_series> series_of(sandbox& runner, verifier& verifying, subject& of,
                                     std::size_t variant, const inputs_by_key& inputs) {
  const std::vector<const adapter_record*> own = of.adapters_of(variant);
  // Curves along different axes are not compared side by side, so there it needs only one.
  const bool needs_one = current_ranking(*of.state).has_own_metrics;
  const bool has_own_inputs = own != of.adapters_of(of.planning->reference);
  std::vector<timing_series> series;
  for (const auto& [key, adapters] : inputs) {
    for (const adapter_record* adapter : adapters) {
      if ((needs_one || has_own_inputs) && std::ranges::count(own, adapter) == 0) continue;
      std::vector<const test_case*> suiting;
      std::optional<timing_series> model =
          series_in(verifying.survey_of(of, *adapter), *adapter, variant, key, suiting);
      if (!model) continue;
      if (adapter != adapters.front() && !needs_one) model->inputs = adapter->name;
      // The largest case shows the most cores, unless it wants more memory than a device has.
      for (const test_case* probe : {suiting.back(), suiting.front()}) {
        const observation seen =
            runner.run({task::lease, of.state, variant, adapter, probe->size, probe->seed});
        if (seen.outcome != result::done) continue;
        for (const resource_set& resources : runner.resource_sets(seen)) {
          series.emplace_back(*model).resources = resources;
        }
        break;
      }
      if (needs_one) break;
    }
  }
  // A stored profile stays if it is for resources that are not here now.
  std::erase_if(of.entry.variants[variant].profiles, [&](const profile& known) {
    bool is_outdated = false;
    for (timing_series& each : series) {
      if (each.key != known.key || each.resources != known.resources) continue;
      // How long its calls take is not stored with what a meter has read.
      is_outdated = each.inputs != known.inputs || !of.entry.meter.empty();
      if (is_outdated) continue;
      each.samples = known.samples;
      each.crowdings.resize(each.samples.size());
      each.attempts = each.samples.size();
      break;
    }
    return is_outdated;
  });
  return series;
}

}  // namespace ec::detail::planning
