#include "planning/measure/fit.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <map>
#include <ranges>
#include <utility>

#include "planning/runtime/cost_model.hpp"
#include "planning/sandbox/crowding.hpp"

namespace ec::detail::planning {
namespace {

// The bounds of a step between points, in `log_metric`: a twelfth of an octave, and one.
constexpr double least_step = 0.06;
constexpr double greatest_step = 0.69;

using dot = cost_model::dot;

std::vector<dot> sorted_dots(std::span<const sample> samples) {
  std::vector<dot> dots;
  for (const sample& each : samples)
    dots.push_back({log_metric(each.metric), std::log(each.seconds)});
  std::ranges::stable_sort(dots, {}, &dot::x);
  return dots;
}

/// How many standard errors a confidence interval extends to each side.
double student_factor(double freedom, double confidence) {
  thread_local std::map<std::pair<double, double>, double> known;
  const auto [entry, added] = known.try_emplace({freedom, confidence});
  if (added) entry->second = quantile(boost::math::students_t(freedom), (1 + confidence) / 2);
  return entry->second;
}

}  // namespace

std::vector<significant_point> significant_points(std::span<const sample> samples,
                                                  const accuracy& wanted) {
  std::vector<significant_point> points;
  if (samples.empty()) return points;
  cost_model times;
  for (const sample& each : samples) times.add(each.metric, each.seconds);
  const auto [least, greatest] = std::ranges::minmax(samples, {}, &sample::metric);
  const bool whole_numbers = std::ranges::all_of(
      samples, [](const sample& each) { return each.metric == std::floor(each.metric); });

  double metric = least.metric;
  for (double step = greatest_step / 2;;) {
    const double x = log_metric(metric);
    // The slope just ahead says how soon time will have grown by alpha.
    const double slope = times.at(std::expm1(x + step)).power;
    step = std::clamp(std::log1p(wanted.alpha) / std::abs(slope), least_step, greatest_step);

    const double reach = std::min(step, greatest_step / 2);
    const prediction here = times.at(metric, reach);
    const double uncertainty = samples.size() < 3
                                   ? INFINITY
                                   : student_factor(here.freedom, wanted.confidence) * here.error;
    points.push_back({metric, here.seconds, uncertainty, reach, here.nearby});

    if (metric >= greatest.metric) return points;
    const double next = std::expm1(x + step);
    metric = whole_numbers ? std::max(std::round(next), metric + 1) : next;
    if (log_metric(metric) + (step / 2) > log_metric(greatest.metric)) metric = greatest.metric;
  }
}

std::vector<sample> without_crowding(std::span<const sample> samples,
                                     std::span<const double> crowdings, double usual) {
  if (samples.empty()) return {};
  const auto ends = std::ranges::minmax(samples, {}, &sample::metric);
  // The other thread is there or it is not, so the effect levels off.
  const auto excess = [&](std::size_t i) {
    return crowdings[i] > 0 ? 0.5 * std::tanh(2.5 * std::log(crowdings[i] / usual)) : 0;
  };
  std::vector<sample> scaled(samples.begin(), samples.end());
  for (std::size_t i = 0; i < scaled.size(); ++i) scaled[i].seconds = std::exp(excess(i));
  // Where a sample's crowding stands out from its neighbours', so does its time, by the
  // sensitivity.
  const std::vector<double> of_crowding = roughness(sorted_dots(scaled));
  const std::vector<double> of_time = roughness(sorted_dots(samples));
  double together = 0;
  double alone = 0.01;  // So that steady readings give no sensitivity, and not a wild one.
  for (std::size_t i = 0; i < of_crowding.size(); ++i) {
    const double most = 0.05 + (1.5 * std::abs(of_crowding[i]));
    together += of_crowding[i] * std::clamp(of_time[i], -most, most);
    alone += of_crowding[i] * of_crowding[i];
  }
  const double sensitivity = std::clamp(together / alone, 0.0, 1.5);
  for (std::size_t i = 0; i < scaled.size(); ++i) {
    scaled[i].seconds = samples[i].seconds * std::exp(-sensitivity * excess(i));
  }
  // Scaling is a second best.
  const auto is_calm = [&](std::size_t i) { return crowdings[i] <= usual * calm_margin; };
  std::vector<sample> kept;
  for (std::size_t i = 0; i < scaled.size(); ++i) {
    const auto replaces = [&](std::size_t other) {
      return is_calm(other) && std::abs(log_metric(samples[other].metric) -
                                        log_metric(samples[i].metric)) < greatest_step / 4;
    };
    const bool is_end =
        samples[i].metric == ends.min.metric || samples[i].metric == ends.max.metric;
    if (is_calm(i) || std::ranges::none_of(
                          std::views::iota(std::size_t{0}, scaled.size()), [&](std::size_t other) {
                            return replaces(other) &&
                                   (!is_end || samples[other].metric == samples[i].metric);
                          })) {
      kept.push_back(scaled[i]);
    }
  }
  return kept;
}

}  // namespace ec::detail::planning
