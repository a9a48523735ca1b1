// The second pass of profiling: more samples for the points that are not yet certain enough.
#include "planning/measure/profiler.hpp"

namespace ec::detail::planning {
namespace {

/// With a meter, a point does not have them.
double seconds_of(const timing_series& each, const significant_point& point) {
  return each.metered.empty() ? point.seconds
                              : std::max(each.expected_seconds(each.size_for(point.metric)), 1e-9);
}

}  // namespace

double profiler::lag_of(const timing_series& each, const timed_point& point) const {
  double rival = INFINITY;
  for (std::size_t variant = 0; variant < of_.size(); ++variant) {
    const bool same_axis =
        variant == each.variant || (of_.variant(variant).planning->metric.value == nullptr &&
                                    of_.variant(each.variant).planning->metric.value == nullptr);
    if (!same_axis || !of_.entry.variants[variant].rejected.empty()) continue;
    for (const profile& other : of_.entry.variants[variant].profiles) {
      if (other.key != each.key || other.inputs != each.inputs || other.points.empty() ||
          point.metric < other.points.front().metric ||
          (other.bounded && point.metric > other.points.back().metric) ||
          (variant == each.variant && other.resources == each.resources)) {
        continue;
      }
      rival = std::min(rival, seconds_at(other.points, point.metric));
    }
  }
  return point.seconds / rival;
}

/// Half of beta where the choice hangs on it, and three times beta where it clearly does not.
double profiler::allowed_uncertainty(const timing_series& each,
                                     const significant_point& point) const {
  const double lag = lag_of(each, {point.metric, point.seconds});
  const double close = 1 + (3 * context_.wanted.beta);
  const double scale = lag > 3 ? 3 : lag < close && lag > 1 / close ? 0.5 : 1;
  // Time spent grows as the square of precision, so slow points make do with less, and losers
  // sooner.
  const double dear = limits_.slow / (lag > clear_lag ? 100 : scale < 1 ? 4 : 20);
  const auto size = static_cast<double>(each.size_for(point.metric));
  const double seconds = seconds_of(each, point);
  const double cost = seconds + (each.making.empty() ? 0 : seconds_at(each.making, size));
  // No choice hangs on less than the call itself costs.
  constexpr double immaterial = 2e-9;
  return (context_.wanted.beta * scale * std::sqrt(std::max(cost / dear, 1.0))) +
         (immaterial / seconds);
}

std::optional<timed_point> profiler::neediest_point(const timing_series& each) {
  // Where a curve jumps, no number of samples makes a line fit.
  constexpr std::size_t most_for_a_point = 12;
  const significant_point* neediest = nullptr;
  double greatest_need = 1;
  for (const significant_point& point : each.points) {
    if (point.samples >= most_for_a_point || seconds_of(each, point) > limits_.too_slow) continue;
    if (context_.max_metric && each.size_for(point.metric) > *context_.max_metric) continue;
    const double need = point.uncertainty / allowed_uncertainty(each, point);
    if (need <= greatest_need) continue;
    // Where the winner is not in doubt, noise is no reason to go on.
    const double lag = lag_of(each, {point.metric, point.seconds});
    const double tightness = accuracy().beta / context_.wanted.beta;
    if (std::max(lag, 1 / lag) > clear_lag &&
        static_cast<double>(point.samples) >= (lag > 1 ? 2 : 4) * tightness)
      continue;
    greatest_need = need;
    neediest = &point;
  }
  if (neediest == nullptr) return std::nullopt;
  const double offset = std::uniform_real_distribution(-0.8, 0.8)(random_) * neediest->reach;
  return timed_point{std::expm1(std::max(log_metric(neediest->metric) + offset, 0.0)),
                     neediest->seconds};
}

bool profiler::refine(double deadline) {
  for (bool wanting = true; wanting;) {
    wanting = false;
    double finished = 0;
    for (timing_series& each : series_) {
      // Other inputs than the usual only place a variant roughly.
      const auto point = each.attempts < max_samples && !is_rejected(each) &&
                                 (each.inputs.empty() || each.samples.size() < 3)
                             ? neediest_point(each)
                             : std::nullopt;
      finished += point ? static_cast<double>(each.attempts) / max_samples : 1;
      if (!point) continue;
      if (context_.runner.elapsed() > deadline) return false;
      wanting = true;
      const std::uint64_t size =
          std::min(each.size_for(point->metric), context_.max_metric.value_or(UINT64_MAX));
      // Its clauses may hold for only some sizes.
      const bool is_hasty = lag_of(each, *point) > clear_lag;
      if (!add_sample(each, size, is_hasty)) add_sample(each, each.nearest_size(size), is_hasty);
      fit(each);
    }
    progress_ = std::max(progress_, 0.5 + (finished / static_cast<double>(2 * series_.size())));
  }
  return true;
}

}  // namespace ec::detail::planning
