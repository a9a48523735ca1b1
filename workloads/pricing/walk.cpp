// Aims a path of many steps, by Esscher's transform: paths are drawn in proportion to a power of
// the final price, or of the geometric average. A weighted payoff is then at most that power's mean
// times the most of the payoff over the power. The power that makes this least is chosen.
#include <array>
#include <bit>

#include "workloads/pricing/aim.hpp"

namespace ec::detail::pricing {
namespace {

constexpr std::size_t stretches = std::tuple_size_v<knots> - 1;

struct moment {
  /// Infinite if the mean is, or if the variance would run away under this power.
  double log_mean = HUGE_VAL;
  std::array<double, stretches + 1> pull{};
};

/// The logarithm is linear in the variance. Its slope follows Riccati's equation back from
/// maturity, here by the midpoint rule.
moment moment_of(const heston& model, double maturity, double power, bool is_averaged) {
  const unsigned count =
      std::bit_ceil(std::max(128U, static_cast<unsigned>(4 * model.kappa * maturity)));
  const double step = maturity / count;
  const double spread = model.xi * model.xi;
  moment made;
  double slope = 0;
  double constant = 0;
  for (unsigned left = count; left-- > 0;) {
    const double now = is_averaged ? power * (1 - ((left + 0.5) / count)) : power;
    const double growth = (model.rho * model.xi * now) - model.kappa;
    const auto change = [&](double at) {
      return (now * (now - 1) / 2) + (at * (growth + (spread * at / 2)));
    };
    const double middle = slope + (change(slope) * step / 2);
    const double tilted_growth = growth + (spread * middle);
    if (!(tilted_growth * maturity <= 8 && tilted_growth * step >= -1)) return {};
    constant += ((now * model.rate) + (model.kappa * model.theta * middle)) * step;
    slope += change(middle) * step;
    made.pull[left / (count / stretches)] = model.xi * slope;
  }
  made.log_mean = constant + (slope * model.v0);
  return made;
}

/// How far the logarithm of the arithmetic average may be above that of the geometric one, on the
/// paths that matter to a call. Unlike a put's, this is an estimate, and infinite where large
/// prices are too likely for one.
double excess_of(const heston& model, const terms& option) {
  const double growth = model.rate * option.maturity;
  const double log_kurtosis = moment_of(model, option.maturity, 4, false).log_mean - (4 * growth);
  const double rise = growth + (1.5 * std::max(option.strike - (growth / 2), 0.0));
  if (!(log_kurtosis <= 6 && std::abs(rise) <= 3)) return HUGE_VAL;
  return (rise * rise / 18) + (log_kurtosis / 24);
}

/// The logarithm of the most of the payoff over this power of the price.
double log_ratio(const terms& option, double power) {
  const auto [least, most] = option.paying_levels();
  double level = power > 0 ? least : most;
  if (!option.is_digital) {
    const bool turns = option.sign > 0 ? power > 1 : power < 0;
    level = turns ? option.strike - std::log1p(-1 / power) : option.sign * beyond;
    level = std::clamp(level, least, most);
  }
  return option.log_payoff(level) - (power * level);
}

/// The power with the least bound, and minus the logarithm of that.
peak best_power(const heston& model, const terms& option) {
  const double excess = option.is_asian && option.sign > 0 ? excess_of(model, option) : 0;
  if (excess == HUGE_VAL) return {0, -HUGE_VAL};
  const auto merit = [&](double power) {
    return -(moment_of(model, option.maturity, power, option.is_asian).log_mean +
             log_ratio(option, power) + (power * excess));
  };
  const peak plain = std::max(peak{0, merit(0)}, peak{1, merit(1)},
                              [](const peak& a, const peak& b) { return a.height < b.height; });
  // Drawing paths towards the money would draw them away from a barrier on the other side.
  const double ahead = option.sign > 0 ? option.upper : -option.lower;
  if (option.knocks_in && ahead == beyond) return plain;
  for (const double direction : {1.0, -1.0}) {
    const auto power_at = [&](double x) { return plain.place + (direction * std::expm1(x)); };
    if (!(merit(power_at(0.01)) > plain.height)) continue;
    const peak found = peak_of([&](double x) { return merit(power_at(x)); }, 0, 30);
    if (found.height > plain.height) return {power_at(found.place), found.height};
  }
  return plain;
}

}  // namespace

aim aim_walk(const heston& model, const terms& option, std::uint32_t steps, walk& into) {
  if (const auto [least, most] = option.paying_levels(); !(least < most)) return {};
  const auto [power, merit] = best_power(model, option);
  const double step = option.maturity / steps;
  const auto single = [](double value) { return static_cast<float>(value); };
  into.is_heston = model.xi > 0 || (model.kappa > 0 && model.v0 != model.theta);
  into.is_asian = option.is_asian;
  into.is_digital = option.is_digital;
  into.drift = single(model.rate * step);
  into.variance = single(model.v0 * step);
  into.kappa = single(model.kappa * step);
  into.theta = single(model.theta * step);
  into.xi = single(model.xi * step);
  into.rho = single(model.rho);
  into.rho_complement = single(std::sqrt(1 - (model.rho * model.rho)));
  into.lower = single(option.lower);
  into.upper = single(option.upper);
  into.strike = single(option.strike);
  into.sign = single(option.sign);
  into.power = single(power);
  std::ranges::transform(moment_of(model, option.maturity, power, option.is_asian).pull,
                         into.pull.begin(), single);
  into.boost = single(merit);
  // An error in the price's logarithm, times how steep the payoff is for its bound.
  const double largest = 1 + std::abs(model.rate * option.maturity) +
                         (option.strike > -beyond ? std::abs(option.strike) : 0);
  return {-merit, 0x1p-22 * largest * (1 + (std::sqrt(steps) / 16)) * (1 + std::abs(power))};
}

}  // namespace ec::detail::pricing
