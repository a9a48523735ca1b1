#include "planning/runtime/cost_model.hpp"

#include <algorithm>
#include <ranges>

namespace ec::detail::planning {
namespace {

using dot = cost_model::dot;
using dot_span = std::span<const dot>;

/// The noise of all samples counts as this many residuals among those nearby.
constexpr double prior_residuals = 4;
/// How far a power may be off: one that is assumed, and one that was measured a little way off.
constexpr double assumed_power_error = 0.5;
constexpr double borrowed_power_error = 0.15;

/// Any metric at all has one.
double position_of(double metric) { return log_metric(metric > 0 ? std::min(metric, 1e30) : 0); }

/// A standard deviation, from the median deviation, which outliers do not move.
double noise_of(dot_span dots) {
  constexpr double least_noise = 0.004;
  constexpr double noise_of_one = 0.25;
  const double least = std::max(least_noise, noise_of_one / static_cast<double>(dots.size()));
  std::vector<double> sizes = roughness(dots);
  if (sizes.empty()) return least;
  for (double& each : sizes) each = std::abs(each);
  const auto middle = sizes.begin() + (std::ssize(sizes) / 2);
  std::ranges::nth_element(sizes, middle);
  return std::max(1.4826 * *middle, least);
}

/// What is believed of a slope beforehand, and how much spread of the dots would count for as much.
struct prior {
  double slope;
  double spread;
};

struct line {
  double count = 0, mean_x = 0, mean_y = 0, spread = 0, slope = 0, squares = 0;

  line(dot_span dots, prior before)
      : count(static_cast<double>(dots.size())),
        spread(before.spread),
        slope(before.slope * before.spread) {
    for (const dot& each : dots) mean_x += each.x / count, mean_y += each.y / count;
    for (const dot& each : dots) {
      spread += (each.x - mean_x) * (each.x - mean_x);
      slope += (each.x - mean_x) * (each.y - mean_y);
    }
    slope /= spread;
    for (const dot& each : dots) squares += excess(each) * excess(each);
  }

  [[nodiscard]] double at(double x) const { return mean_y + (slope * (x - mean_x)); }
  [[nodiscard]] double excess(const dot& each) const { return each.y - at(each.x); }
  /// The variance of `at(x)`, for unit noise.
  [[nodiscard]] double leverage(double x) const {
    return (1 / count) + ((x - mean_x) * (x - mean_x) / spread);
  }
};

/// Noise only ever adds time, so only dots above the line go, and at most half of them.
line robust_line(dot_span window, double noise, double power, double power_error) {
  const prior before{power, noise * noise / (power_error * power_error)};
  std::vector<dot> kept;
  for (dot_span left = window;; left = kept) {
    const line fitted(left, before);
    if (2 * (left.size() - 1) < window.size()) return fitted;
    const auto excess = [&](const dot& each) {
      return fitted.excess(each) / std::sqrt(std::max(1 - fitted.leverage(each.x), 0.01));
    };
    const auto worst = std::ranges::max_element(left, {}, excess);
    const double most = excess(*worst);
    const double others =
        std::max(fitted.squares - (most * most), 0.0) / std::max(fitted.count - 3, 1.0);
    if (most < 2.5 * std::max(noise, std::sqrt(others) / 2)) return fitted;
    const auto position = worst - left.begin();
    if (kept.empty()) kept.assign(window.begin(), window.end());
    kept.erase(kept.begin() + position);
  }
}

dot_span between(dot_span dots, double low, double high) {
  constexpr double rounding = 1e-9;
  return {std::ranges::lower_bound(dots, low - rounding, {}, &dot::x),
          std::ranges::upper_bound(dots, high + rounding, {}, &dot::x)};
}

/// The dots that give a slope at `x`: an octave to each side, or the two at an end. Where they are
/// sparse, it takes in the next cluster.
dot_span wide_window(dot_span dots, double x) {
  const double low = std::min(x - octave, dots.back().x - (2 * octave));
  const double high = std::max(x + octave, dots.front().x + (2 * octave));
  const double inside = std::clamp(x, dots.front().x, dots.back().x);
  const auto below = std::ranges::upper_bound(dots, inside - (octave / 2), {}, &dot::x);
  const auto above = std::ranges::lower_bound(dots, inside + (octave / 2), {}, &dot::x);
  return between(dots, below != dots.begin() ? std::min(low, below[-1].x - (octave / 4)) : low,
                 above != dots.end() ? std::max(high, above->x + (octave / 4)) : high);
}

/// The least time at each metric.
std::vector<dot> least_of(dot_span dots) {
  std::vector<dot> least;
  for (const dot& each : dots) {
    if (least.empty() || least.back().x != each.x) least.push_back(each);
    least.back().y = std::min(least.back().y, each.y);
  }
  return least;
}

/// At the last of them.
double last_power(dot_span least) {
  // Below this, a slope is mostly noise.
  constexpr double measurable = 100e-6;
  const dot& last = least.back();
  const double metric = std::round(std::expm1(last.x));
  const auto earlier = std::ranges::upper_bound(
      least, log_metric(metric - std::floor(metric / 4) - 1) + 1e-9, {}, &dot::x);
  if (metric == 0 || earlier == least.begin() || std::exp(last.y) <= measurable) return 1;
  // What grows faster than this would not have come so far. It is a step, as at a cache's end.
  const double steepest = metric > 100 ? 4 : INFINITY;
  return std::clamp((last.y - earlier[-1].y) / (last.x - earlier[-1].x), 1.0, steepest);
}

/// Without the last, if that is a jump.
dot_span trusted(dot_span least) {
  const dot_span before = least.first(least.size() - 1);
  if (before.empty()) return least;
  const double expected =
      before.back().y + (last_power(before) * (least.back().x - before.back().x));
  return least.back().y > expected + std::log(3) ? before : least;
}

}  // namespace

std::vector<double> roughness(dot_span dots) {
  std::vector<double> residuals;
  for (std::size_t i = 1; i + 1 < dots.size(); ++i) {
    const double run = dots[i + 1].x - dots[i - 1].x;
    const double w = run > 0 ? (dots[i].x - dots[i - 1].x) / run : 0.5;
    residuals.push_back((dots[i].y - std::lerp(dots[i - 1].y, dots[i + 1].y, w)) /
                        std::sqrt(1 + (w * w) + ((1 - w) * (1 - w))));
  }
  return residuals;
}

void cost_model::add(double metric, double seconds) {
  const dot made{position_of(metric), std::log(std::max(seconds, 1e-12)), ++added_};
  dots_.insert(std::ranges::upper_bound(dots_, made.x, {}, &dot::x), made);
  noise_ = 0;
}

void cost_model::keep_latest(double metric, std::size_t most) {
  const double x = position_of(metric);
  for (dot_span near; (near = between(dots_, x - (octave / 4), x + (octave / 4))).size() > most;)
    dots_.erase(dots_.begin() +
                (&*std::ranges::min_element(near, {}, &dot::number) - dots_.data()));
  noise_ = 0;
}

void cost_model::keep_latest(std::size_t most) {
  std::erase_if(dots_, [&](const dot& each) { return added_ - each.number >= most; });
  noise_ = 0;
}

prediction cost_model::at(double metric, double reach) const {
  if (noise_ == 0) noise_ = noise_of(dots_);
  const double x = position_of(metric);
  auto nearest = std::ranges::lower_bound(dots_, x, {}, &dot::x);
  if (nearest == dots_.end() || (nearest != dots_.begin() && x - nearest[-1].x < nearest->x - x))
    --nearest;
  const double distance = std::abs(nearest->x - x);

  const line wide = robust_line(wide_window(dots_, x), noise_, power_, assumed_power_error);
  const dot_span near = between(dots_, x - reach, x + reach);
  // Past the ends, time never falls as the metric grows.
  const bool is_outside = x < dots_.front().x || x > dots_.back().x;
  const double power = is_outside ? std::clamp(wide.slope, 0.0, 4.0) : wide.slope;
  const double power_error = std::hypot(borrowed_power_error, noise_ / std::sqrt(wide.spread));
  const double anchor = near.empty() ? nearest->x : x;
  const line fitted =
      robust_line(between(dots_, anchor - reach, anchor + reach), noise_, power, power_error);

  const double freedom = std::max(fitted.count - 2, 0.0) + prior_residuals;
  const double variance = (fitted.squares + (prior_residuals * noise_ * noise_)) / freedom;
  const double y = fitted.at(anchor) + (power * (x - anchor));
  return {std::clamp(std::exp(y), 1e-12, 1e12),
          std::hypot(std::sqrt(variance * fitted.leverage(anchor)), power_error * (x - anchor)),
          freedom,
          near.size(),
          distance,
          near.empty() ? power : fitted.slope};
}

time_curve cost_model::curve() const {
  time_curve points;
  for (const dot& each : dots_) {
    const double metric = std::expm1(each.x);
    const double whole = std::round(metric);
    const timed_point point{whole >= 1 || metric == 0 ? whole : metric, 0};
    const bool is_due = points.empty() ||
                        each.x >= log_metric(points.back().metric) + (octave / 2) ||
                        &each == &dots_.back();
    if (is_due && (points.empty() || point.metric > points.back().metric))
      points.push_back({point.metric, at(point.metric).seconds});
  }
  return points;
}

double cost_model::foresee(double metric) const {
  if (empty()) return 0;
  const std::vector<dot> least = least_of(dots_);
  return std::exp(least.back().y +
                  (last_power(trusted(least)) * (position_of(metric) - least.back().x)));
}

double cost_model::latest() const {
  return empty() ? 0 : std::exp(trusted(least_of(dots_)).back().y);
}

bool cost_model::has_grown() const {
  return !empty() && latest() > 8 * std::exp(std::ranges::min(dots_, {}, &dot::y).y);
}

bool cost_model::is_surprised_by(double metric, double seconds) const {
  constexpr double negligible = 200e-6;
  return seconds > negligible && seconds > 2 * foresee(metric);
}

}  // namespace ec::detail::planning
