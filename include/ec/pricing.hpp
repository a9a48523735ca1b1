// Option prices by Monte Carlo. Dependency: ecbundle-pricing. See docs/pricing.md.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ec/bundle.hpp>
#include <variant>

namespace ec::pricing {

struct black_scholes {
  double spot;
  /// A year, compounded continuously.
  double rate;
  double volatility;
};

struct heston {
  double spot;
  double rate;
  /// The variance now, how fast it reverts, and to what.
  double v0;
  double kappa;
  double theta;
  /// The volatility of the variance, and its correlation with the price.
  double xi;
  double rho;
};

enum class payoff : std::uint8_t {
  european,
  /// On the arithmetic average of the price.
  asian,
  barrier,
  double_barrier,
  /// Pays one.
  digital_double_barrier,
};
enum class side : std::uint8_t { call, put };
enum class knock : std::uint8_t { out, in };

struct contract {
  pricing::payoff payoff = payoff::european;
  pricing::side side = side::call;
  double strike = 0;
  /// In years.
  double maturity = 0;
  /// Zero for none. They are watched continuously.
  double lower = 0;
  double upper = 0;
  pricing::knock knock = knock::out;
};

/// A path depends on the seed and on its number alone.
struct path_range {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::uint64_t seed = 0;
};

/// Of discounted payoffs.
struct tally {
  std::uint64_t paths = 0;
  double sum = 0;
  double squares = 0;

  [[nodiscard]] double price() const { return sum / static_cast<double>(paths); }
  /// Of the price's 95% confidence interval. It takes two paths.
  [[nodiscard]] double half_width() const {
    const auto n = static_cast<double>(paths);
    return 1.959964 * std::sqrt(std::max(squares - (sum * sum / n), 0.0) / (n - 1) / n);
  }
  friend tally operator+(const tally& a, const tally& b) {
    return {a.paths + b.paths, a.sum + b.sum, a.squares + b.squares};
  }
};

/// Throws `std::invalid_argument`, naming the field, unless `simulate` takes these.
EC_API void check(const black_scholes& model, const contract& option);
EC_API void check(const heston& model, const contract& option);

/// How many steps a path has.
EC_API std::uint32_t steps(const black_scholes& model, const contract& option);
inline std::uint32_t steps(const heston& /*model*/, const contract& /*option*/) { return 1024; }

EC_BUNDLE
EC_METRIC(paths.count* steps(model, option))
EC_PLAN_KEY(static_cast<int>(option.payoff))
EC_TOLERANCE(1e-3, 1e-2)
EC_API tally simulate(const black_scholes& model, const contract& option, path_range paths);

EC_BUNDLE
EC_METRIC(paths.count)
EC_PLAN_KEY(static_cast<int>(option.payoff))
EC_TOLERANCE(1e-3, 1e-2)
EC_API tally simulate(const heston& model, const contract& option, path_range paths);

}  // namespace ec::pricing
