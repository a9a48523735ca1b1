#include "planning/measure/profiler.hpp"

#include "planning/runtime/loaded.hpp"

namespace ec::detail::planning {

profiler::profiler(const profiling& context, subject& of, std::vector<timing_series> series)
    : context_(context),
      of_(of),
      series_(std::move(series)),
      random_(std::random_device()()),
      taken_(of.size()) {
  for (const timing_series& each : series_) stored_to_.push_back(each.greatest_sampled());
}

bool profiler::is_rejected(const timing_series& each) const {
  return !of_.entry.variants[each.variant].rejected.empty();
}

bool profiler::calls_bundles(const timing_series& each) const {
  return !of_.entry.variants[each.variant].calls.empty();
}

/// Past the sizes that were verified, the fault may lie with the inputs. The reference tells.
bool profiler::blame(const timing_series& each, const experiment& asked, const observation& seen) {
  experiment control{task::check,  of_.state,  of_.planning->reference,
                     each.adapter, asked.size, asked.seed};
  control.how = asked.how;
  if (each.variant == control.variant || context_.runner.run(control).outcome != result::done)
    return false;
  variant_check failure{ec::variant(of_.variant(each.variant))};
  note_failure(asked, seen, failure);
  context_.verifying.reject(of_, failure);
  return true;
}

std::optional<observation> profiler::time(timing_series& each, std::uint64_t size, bool is_hasty) {
  if (is_rejected(each)) return std::nullopt;
  experiment asked{task::time,   of_.state, each.variant,
                   each.adapter, size,      random_() % 1'000'000'000};
  ask_for(each.resources, asked);
  if (of_.planning->key.value != nullptr) asked.key = each.key;
  asked.key_size = std::min(each.key_size, size);
  asked.expected = each.expected_seconds(size);
  // Workers take longer to settle.
  asked.is_hasty = is_hasty && each.resources.cores < 2;
  asked.calm = context_.calm.limit();
  asked.patience = is_hasty ? 0 : std::min(most_waiting_ - waited_, context_.runner.timeout() / 4);
  const observation seen = context_.runner.run(asked);
  waited_ += seen.waited;
  if (seen.failed() && seen.at == stage::variant) blame(each, asked, seen);
  if (seen.failed()) each.attempts = max_samples;
  const bool as_asked =
      seen.cores == each.resources.cores && seen.device.str() == each.resources.device;
  if (seen.outcome != result::done || !as_asked || !(seen.metric >= 0 && seen.metric < 1e30))
    return std::nullopt;
  ++taken_[each.variant];
  return seen;
}

bool profiler::add_sample(timing_series& each, std::uint64_t size, bool is_hasty) {
  if (each.attempts >= max_samples) return false;
  ++each.attempts;
  const std::optional<observation> seen = time(each, size, is_hasty);
  if (!seen) return false;
  each.samples.push_back({size, seen->metric, seen->seconds});
  each.crowdings.push_back(seen->crowding);
  if (!of_.entry.meter.empty()) each.metered.push_back({size, seen->metric, seen->cost});
  const timed_point making{static_cast<double>(size), std::max(seen->adapter_seconds, 1e-9)};
  if (each.making.empty() || making.metric > each.making.back().metric)
    each.making.push_back(making);
  if (making.metric == each.making.back().metric && making.seconds < each.making.back().seconds)
    each.making.back() = making;
  return true;
}

/// Calm, unless too few samples were for the others to be scaled by them.
double profiler::usual_crowding() const {
  std::vector<double> readings;
  for (const timing_series& each : series_) {
    std::ranges::copy_if(each.crowdings, std::back_inserter(readings),
                         [](double one) { return one > 0; });
  }
  if (readings.empty()) return context_.calm.limit();
  const auto low = readings.begin() + (std::ssize(readings) / 8);
  std::ranges::nth_element(readings, low);
  return *low;
}

void profiler::fit(timing_series& each) {
  const std::vector<sample> scaled =
      each.metered.empty() ? without_crowding(each.samples, each.crowdings, usual_crowding())
                           : each.metered;
  each.points = significant_points(scaled, context_.wanted);
  profile made{each.key, each.resources, {},          each.greatest_size != UINT64_MAX,
               scaled,   each.inputs,    each.stopped};
  for (const significant_point& point : each.points)
    made.points.push_back({point.metric, point.seconds});
  std::vector<profile>& profiles = of_.entry.variants[each.variant].profiles;
  std::erase_if(profiles, [&](const profile& old) { return old.same_subject(made); });
  if (!scaled.empty() && !is_rejected(each)) profiles.push_back(std::move(made));
}

void profiler::write_entry() {
  for (timing_series& each : series_) fit(each);
}

void profiler::publish() {
  write_entry();
  install_plan(*of_.state, of_.entry);
  for (const timing_series& each : series_) {
    if (calls_bundles(each)) context_.runner.dismiss(each.variant);
  }
}

bool profiler::measure(double deadline, double patience) {
  limits_ = {0.005, context_.runner.timeout() / (context_.max_metric ? 5 : 10)};
  // A sweep costs some seven times its last call, and should leave half the time for refining.
  const double each_call =
      (deadline - context_.runner.elapsed()) / (14 * static_cast<double>(series_.size()));
  limits_.too_slow = std::min(limits_.too_slow, 2 * each_call);
  limits_.slow = std::min({limits_.slow, each_call / 2, limits_.too_slow / 4});
  most_waiting_ = waited_ + patience;
  const bool swept = sweep(deadline);
  publish();
  const bool finished = swept && refine(deadline);
  publish();
  while (finished && !context_.max_metric && !check_winners()) publish();
  return finished;
}

/// Verifying has stopped at smaller sizes than timing. So each gets the largest at which it leads.
bool profiler::check_winners() {
  for (timing_series& each : series_) {
    const auto leads = [&](const significant_point& point) {
      return lag_of(each, {point.metric, point.seconds}) <= 1.05;
    };
    const auto last = std::find_if(each.points.rbegin(), each.points.rend(), leads);
    if (is_rejected(each) || last == each.points.rend() || each.variant == of_.planning->reference)
      continue;
    const survey& cases = context_.verifying.survey_of(of_, *each.adapter);
    const std::uint64_t size = std::max<std::uint64_t>(each.size_for(last->metric), 2) - 1;
    const auto like =
        std::find_if(cases.cases.rbegin(), cases.cases.rend(), [&](const test_case& one) {
          return one.key == each.key && one.admits[each.variant] && one.has_answer &&
                 one.how.values == special::none && one.seconds <= context_.verifying.limits().dear;
        });
    if (like == cases.cases.rend() || like->size >= size || size <= each.checked_to) continue;
    each.checked_to = size;
    // The reference may be far slower.
    constexpr double patience = 0.1;
    const double most = static_cast<double>(like->size) * std::sqrt(patience / like->seconds);
    experiment asked{
        task::check,
        of_.state,
        each.variant,
        each.adapter,
        static_cast<std::uint64_t>(std::min(static_cast<double>(size),
                                            std::max(most, static_cast<double>(like->size) + 1))),
        like->seed};
    asked.how = like->how;
    asked.how.layouts = std::min(asked.how.layouts, thoroughness::one_end);
    ask_for(each.resources, asked);
    if (const observation seen = context_.runner.run(asked);
        seen.failed() && blame(each, asked, seen))
      return false;
  }
  return true;
}

bool profiler::keeps_its_times(timing_series& each) {
  if (each.samples.empty() || is_rejected(each)) return true;
  context_.runner.dismiss(each.variant);
  fit(each);
  const time_curve known = of_.entry.variants[each.variant].profiles.back().points;
  // The slowest would take as long as a sweep.
  constexpr double slow = 0.005;
  const auto quick =
      static_cast<std::size_t>(std::ranges::count_if(each.points, [&](const auto& point) {
        return each.expected_seconds(each.size_for(point.metric)) < slow;
      }));
  constexpr std::size_t spots = 8;
  std::size_t moved = 0;
  for (std::size_t spot = 0; spot < spots && moved < 2; ++spot) {
    const significant_point point = each.points[((2 * spot) + 1) * quick / (2 * spots)];
    const double allowed =
        std::max(3 * context_.wanted.beta, 0.15) + std::min(point.uncertainty, 1.0);
    // Several times, or an interruption would do.
    bool differs = true;
    for (int tries = 0; tries < 3 && differs; ++tries) {
      const auto seen = time(each, each.nearest_size(each.size_for(point.metric)));
      if (is_rejected(each)) return false;
      const double slowness = seen ? std::abs(std::log(seen->crowding / usual_crowding())) : 0;
      differs = seen && std::abs(std::log(seen->cost / seconds_at(known, seen->metric))) >
                            allowed + slowness;
    }
    moved += differs ? 1 : 0;
  }
  if (moved < 2) return true;
  each.samples.clear();
  each.crowdings.clear();
  each.metered.clear();
  each.attempts = 0;
  return false;
}

bool profiler::still_holds() {
  bool holds = true;
  for (timing_series& each : series_) {
    const auto is_close = [&](const significant_point& point) {
      return lag_of(each, {point.metric, point.seconds}) <= 2 * clear_lag;
    };
    const bool matters =
        calls_bundles(each) && each.inputs.empty() && std::ranges::any_of(each.points, is_close);
    holds = (!matters || keeps_its_times(each)) && holds;
  }
  return holds;
}

bool profiler::spot_check(std::size_t variant) {
  bool holds = true;
  for (timing_series& each : series_)
    holds = (each.variant != variant || keeps_its_times(each)) && holds;
  return holds;
}

bool profiler::may_go_further(std::size_t variant) const {
  for (std::size_t i = 0; i < series_.size(); ++i) {
    const timing_series& each = series_[i];
    if (each.variant == variant && each.is_short && each.greatest_sampled() != stored_to_[i])
      return true;
  }
  return false;
}

}  // namespace ec::detail::planning
