// Where to draw an option's paths. They go where its price comes from, and are weighted to make up
// for that, in such a way that a weighted payoff has a bound: the lower, the better. That bound is
// what lets an interval allow for paths that have not been drawn.
#pragma once

#include <numbers>

#include "workloads/pricing/scheme.hpp"

namespace ec::detail::pricing {

/// In place of the logarithm of a level that is never reached.
inline constexpr double beyond = 1e6;

/// A contract in logarithms of multiples of the spot, which is between its barriers.
struct terms {
  double maturity;
  /// That of a call, or of a put.
  double sign;
  double strike;
  double lower;
  double upper;
  bool is_asian;
  bool is_digital;
  bool knocks_in;

  bool operator==(const terms&) const = default;

  [[nodiscard]] unsigned barriers() const {
    return unsigned{lower > -beyond} + unsigned{upper < beyond};
  }

  /// Outside these, a path that ends there pays nothing.
  [[nodiscard]] std::pair<double, double> paying_levels() const {
    std::pair levels = knocks_in ? std::pair(-beyond, beyond) : std::pair(lower, upper);
    if (!is_digital && sign > 0) levels.first = std::max(levels.first, strike);
    if (!is_digital && sign < 0) levels.second = std::min(levels.second, strike);
    return levels;
  }

  /// At a level within those, barriers aside.
  [[nodiscard]] double log_payoff(double level) const {
    if (is_digital) return 0;
    return std::max(level, strike) + std::log(-std::expm1(-std::abs(level - strike)));
  }
};

struct aim {
  /// Of the most that a weighted payoff can be. It may be infinite, either way.
  double log_bound = -HUGE_VAL;
  /// The most that floats can be out by, as a fraction of the bound.
  double rounding = 0;
};

/// These fill in their part of a scheme. The variance is not zero.
aim aim_leap(const heston& model, const terms& option, leap& into);
aim aim_walk(const heston& model, const terms& option, std::uint32_t steps, walk& into);

struct peak {
  double place;
  double height;
};

/// By golden sections, of a function that rises and then falls. It may have kinks, and end in a
/// stretch of minus infinity, which rules out methods that interpolate.
template <class Function>
peak peak_of(const Function& function, double low, double high) {
  const auto at = [&](double part) {
    const double place = std::lerp(low, high, part);
    return peak{place, function(place)};
  };
  constexpr double golden = std::numbers::phi - 1;
  peak left = at(1 - golden);
  peak right = at(golden);
  for (int round = 0; round < 30; ++round) {
    if (left.height >= right.height) {
      high = right.place;
      right = left;
      left = at(1 - golden);
    } else {
      low = left.place;
      left = right;
      right = at(golden);
    }
  }
  return left.height >= right.height ? left : right;
}

}  // namespace ec::detail::pricing
