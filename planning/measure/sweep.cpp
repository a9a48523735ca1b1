// The first pass of profiling: up the sizes, half an octave at a time, until calls become slow.
#include <bit>

#include "planning/measure/profiler.hpp"

namespace ec::detail::planning {

struct profiler::climber {
  timing_series* timed;
  /// Of the call, and of the call with its adapter.
  cost_model call{};
  cost_model whole{};
  /// At the current size; zero if it has no sample there.
  double cost = 0;
  /// By size: how many times slower than the best it was.
  std::map<std::uint64_t, double> lags{};
  /// Its greatest metric, and the size that first gave that.
  sample peak{0, -1, 0};
  bool retired = false;
  /// Why the latest size should be its last, or null.
  const char* verdict = nullptr;

  void retire(const char* why, bool is_short = false) {
    retired = true;
    timed->stopped = why;
    timed->is_short = is_short;
  }

  /// Slow, far behind, and not catching up: extrapolation will do.
  [[nodiscard]] bool is_hopeless(std::uint64_t size, effort limits) const {
    const auto before = lags.upper_bound(size / 4);
    return call.latest() > limits.slow / 10 && call.has_grown() && lags.at(size) > 3 &&
           before != lags.begin() && lags.at(size) > 0.9 * std::prev(before)->second;
  }

  /// As last seen.
  [[nodiscard]] double lag() const { return lags.empty() ? 1 : lags.rbegin()->second; }

  /// Where samples are dear and nothing hangs on them, one in a few octaves will do.
  [[nodiscard]] bool can_skip(std::uint64_t size, std::uint64_t limit) const {
    constexpr double cheap = 200e-6;
    if (lags.empty() || size == limit) return false;
    const std::uint64_t last = lags.rbegin()->first;
    if (!timed->inputs.empty()) return size < 2 * last;
    return whole.latest() > cheap && lag() > clear_lag &&
           static_cast<double>(size) < static_cast<double>(last) * std::min(lag(), 4.0);
  }

  [[nodiscard]] bool rivals(const climber& other) const {
    return timed->key == other.timed->key && timed->adapter == other.timed->adapter;
  }
};

namespace {

std::set<std::uint64_t> half_octaves(std::uint64_t limit) {
  std::set<std::uint64_t> sizes{0, limit};
  for (std::uint64_t power = 1; power <= limit && power < UINT64_MAX / 4; power *= 2) {
    sizes.insert(
        {power, static_cast<std::uint64_t>(std::round(static_cast<double>(power) * std::sqrt(2)))});
  }
  sizes.erase(sizes.upper_bound(limit), sizes.end());
  return sizes;
}

}  // namespace

/// Of the samples at that size, the fastest counts.
void profiler::take_in(climber& each, std::uint64_t size) {
  const timing_series& timed = *each.timed;
  const double making = timed.making.empty()
                            ? 0
                            : std::min(seconds_at(timed.making, static_cast<double>(size)),
                                       timed.making.back().seconds);
  each.cost = 0;
  for (const sample& one : timed.samples) {
    if (one.size != size) continue;
    each.call.add(static_cast<double>(size), one.seconds);
    each.whole.add(static_cast<double>(size), one.seconds + making);
    if (one.metric > each.peak.metric) each.peak = one;
  }
  for (const sample& one : timed.costs()) {
    if (one.size == size)
      each.cost = each.cost > 0 ? std::min(each.cost, one.seconds) : one.seconds;
  }
}

/// If it seems not, its largest size is timed once more.
bool profiler::has_time_for(std::uint64_t size, climber& each) {
  if (each.whole.foresee(static_cast<double>(size)) <= limits_.too_slow) return true;
  const std::uint64_t last = static_cast<std::uint64_t>(std::round(each.whole.greatest_metric()));
  add_sample(*each.timed, last);
  take_in(each, last);
  return each.whole.foresee(static_cast<double>(size)) <= limits_.too_slow;
}

void profiler::judge_field(std::uint64_t size, std::vector<climber>& field) const {
  for (climber& each : field) {
    each.verdict = nullptr;
    const climber* best = nullptr;
    bool all_started = true;
    for (const climber& other : field) {
      if (!other.rivals(each)) continue;
      if (other.cost != 0 && (best == nullptr || other.cost < best->cost)) best = &other;
      all_started = all_started && (other.retired || size / 4 >= other.timed->least_size);
    }
    if (best == nullptr || (each.cost == 0 && (each.retired || !each.can_skip(size, 0)))) continue;
    if (each.cost != 0) each.lags[size] = each.cost / best->cost;
    if (each.cost != 0 && each.is_hopeless(size, limits_)) each.verdict = "where it was far behind";
    if (!context_.max_metric && all_started && best->whole.has_grown() &&
        (best->call.latest() > limits_.slow || best->whole.latest() > 3 * limits_.slow))
      each.verdict = "where calls were long";
  }
}

void profiler::climb_to(std::uint64_t size, std::vector<climber>& field) {
  const auto samples_of = [&](const climber& each) {
    return std::ranges::count(each.timed->samples, size, &sample::size);
  };
  for (climber& each : field) {
    timing_series& timed = *each.timed;
    if (!each.retired && size > timed.greatest_size) each.retire("where its clauses end");
    if (!each.retired && size >= timed.least_size && samples_of(each) == 0 &&
        !each.can_skip(size, context_.max_metric.value_or(default_max_metric))) {
      if (timed.attempts >= max_samples) {
        each.retire("where it had used up its samples", true);
      } else if (!has_time_for(size, each)) {
        each.retire("as larger calls or their inputs would take too long", true);
      } else if (add_sample(timed, size, each.lag() > clear_lag || !timed.inputs.empty()) &&
                 each.whole.is_surprised_by(
                     static_cast<double>(size),
                     timed.samples.back().seconds + timed.making.back().seconds)) {
        add_sample(timed, size);
      }
    }
    each.cost = 0;
    if (each.retired || size < timed.least_size) continue;
    take_in(each, size);
    if (size / 16 > std::max({each.peak.size, timed.least_size, std::uint64_t{16}}))
      each.retire("where its inputs or its resources end");
  }

  // One sample is not enough to end a sweep.
  judge_field(size, field);
  for (climber& each : field) {
    if (each.verdict != nullptr && samples_of(each) == 1 &&
        add_sample(*each.timed, size, each.lag() > clear_lag))
      take_in(each, size);
  }
  judge_field(size, field);
  for (climber& each : field) {
    if (each.verdict != nullptr && !each.retired) each.retire(each.verdict);
  }
}

bool profiler::sweep(double deadline) {
  const std::uint64_t limit = context_.max_metric.value_or(default_max_metric);
  std::vector<climber> field;
  std::set<std::uint64_t> sizes = half_octaves(limit);
  const std::set<std::uint64_t> common = sizes;
  for (timing_series& each : series_) {
    field.push_back({&each});
    each.stopped = "where time ran out";
    sizes.insert(each.boundaries.begin(), each.boundaries.upper_bound(limit));
  }
  const bool has_callers =
      std::ranges::any_of(series_, [&](const timing_series& each) { return calls_bundles(each); });
  for (const std::uint64_t size : sizes) {
    if (context_.runner.elapsed() > deadline) return false;
    if (std::ranges::all_of(field, &climber::retired)) break;
    if (common.contains(size)) {
      climb_to(size, field);
    } else {
      for (const climber& each : field) {
        timing_series& timed = *each.timed;
        if (!each.retired && timed.boundaries.contains(size) && size >= timed.least_size &&
            size <= timed.greatest_size &&
            each.whole.foresee(static_cast<double>(size)) < limits_.too_slow &&
            find_entry(timed.samples, size, &sample::size) == nullptr) {
          add_sample(timed, size);
        }
      }
    }
    // A variant that divides its work then finds the smaller sizes planned already, which saves
    // planning it again for each level of its recursion.
    if (has_callers && std::has_single_bit(size)) publish();
    const double expected = log_metric(std::min(static_cast<double>(limit), 0x1p24)) + 1;
    progress_ =
        std::max(progress_, std::min(log_metric(static_cast<double>(size)) / expected, 1.0) / 2);
  }
  for (climber& each : field) {
    if (!each.retired) each.retire("the limit");
  }
  return true;
}

}  // namespace ec::detail::planning
