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

  bool operator==(const heston&) const = default;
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

inline constexpr std::uint32_t most_steps = 1 << 20;

/// A path's random numbers depend on the seed and on its number alone.
struct path_range {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::uint64_t seed = 0;
  /// The fewest that a path takes, unless one step is exact. More have less bias.
  std::uint32_t steps = 0;
};

/// Of paths' estimates of a price. Those of one option and one number of steps add up.
struct tally {
  std::uint64_t paths = 0;
  double sum = 0;
  double squares = 0;
  /// Of how much lower each estimate is with a quarter of the steps.
  double gaps = 0;
  double gap_squares = 0;
  /// How far apart two estimates can be, and the most that rounding can move the price by. A tally
  /// of no paths has these too.
  double range = 0;
  double rounding = 0;

  [[nodiscard]] double price() const { return sum / static_cast<double>(paths); }

  /// Of the price's 95% confidence interval, which allows for all of the following, and for
  /// `rounding`. It takes two paths.
  [[nodiscard]] double half_width() const {
    return std::hypot(scatter(), unseen(), bias()) + rounding;
  }
  /// Of the paths that were drawn. It falls with the root of their number.
  [[nodiscard]] double scatter() const { return scatter_of(sum, squares); }
  /// What events too rare to have been drawn could add. It falls with the number of paths.
  [[nodiscard]] double unseen() const { return 4 * range / static_cast<double>(paths); }
  /// Of the steps, taken as the mean gap. That is about three times too much, which leaves room
  /// for a bias that falls more slowly than the steps grow, and for adding it as if it were random.
  [[nodiscard]] double bias() const { return std::abs(gaps) / static_cast<double>(paths); }
  /// How well `bias` is known.
  [[nodiscard]] double bias_scatter() const { return scatter_of(gaps, gap_squares); }

  friend tally operator+(const tally& a, const tally& b) {
    return {a.paths + b.paths,
            a.sum + b.sum,
            a.squares + b.squares,
            a.gaps + b.gaps,
            a.gap_squares + b.gap_squares,
            std::max(a.range, b.range),
            std::max(a.rounding, b.rounding)};
  }

 private:
  [[nodiscard]] double scatter_of(double total, double total_squares) const {
    const auto n = static_cast<double>(paths);
    // A variance far below the mean's square is lost in the subtraction.
    const double lost = std::min(0x1p-44 * total_squares, n * range * range);
    const double deviations = std::max(total_squares - (total * total / n), lost);
    return 1.959964 * std::sqrt(deviations / (n - 1) / n);
  }
};

/// Throws `std::invalid_argument`, naming the field, unless `simulate` takes these.
EC_API void check(const black_scholes& model, const contract& option);
EC_API void check(const heston& model, const contract& option);

/// How many steps a path has, if its range asks for `least`: one, or a power of two from 1,024.
EC_API std::uint32_t steps(const black_scholes& model, const contract& option,
                           std::uint32_t least = 0);
EC_API std::uint32_t steps(const heston& model, const contract& option, std::uint32_t least = 0);

EC_BUNDLE
EC_METRIC(paths.count* steps(model, option, paths.steps))
EC_PLAN_KEY(static_cast<int>(option.payoff))
EC_TOLERANCE(1e-3, 1e-2)
EC_API tally simulate(const black_scholes& model, const contract& option, path_range paths);

EC_BUNDLE
EC_METRIC(steps(model, option, paths.steps) / 1024 * paths.count)
EC_PLAN_KEY(static_cast<int>(option.payoff))
EC_TOLERANCE(1e-3, 1e-2)
EC_API tally simulate(const heston& model, const contract& option, path_range paths);

}  // namespace ec::pricing
