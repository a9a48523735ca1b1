// Aims a Black-Scholes path of one step. What it pays on average, given where it ends, has a
// concave logarithm. So if the draws are centred where that times the density peaks, a weighted
// payoff is largest there too. A knock-in on two barriers has a peak for each, and draws from both.
#include "workloads/pricing/aim.hpp"

namespace ec::detail::pricing {
namespace {

using std::numbers::pi;

/// Below this many deviations, a corridor's harmonics converge faster than its reflections.
constexpr double narrow = 1.8;

/// Places are in deviations from the mean, in the direction that puts the nearer barrier below.
struct geometry {
  geometry(const heston& model, const terms& given) : option(given) {
    const double variance = model.v0 * option.maturity;
    const bool is_flipped = option.upper < -option.lower;
    mean = (model.rate * option.maturity) - (variance / 2);
    deviation = is_flipped ? -std::sqrt(variance) : std::sqrt(variance);
    near = place_of(is_flipped ? option.upper : option.lower);
    far = place_of(is_flipped ? option.lower : option.upper);
    from_near = std::min(option.upper, -option.lower) / std::abs(deviation);
    from_far = std::max(option.upper, -option.lower) / std::abs(deviation);
    width = from_near + from_far;
  }

  [[nodiscard]] double place_of(double level) const { return (level - mean) / deviation; }
  [[nodiscard]] double level_at(double place) const { return mean + (deviation * place); }

  /// The size of a term of the corridor's series, without its decay.
  [[nodiscard]] double harmonic(int n) const { return std::sin(n * pi * from_near / width); }
  [[nodiscard]] double decay() const { return pi * pi / (2 * width * width); }
  [[nodiscard]] double lead() const {
    return std::log(2 * std::sqrt(2 * pi) * harmonic(1) / width) - decay();
  }

  /// A bound on the logarithm of the chance that a bridge to this place meets no barrier.
  [[nodiscard]] double log_stays(double place) const {
    if (width < narrow) {
      return lead() + std::log(1.1 * std::sin(pi * (place - near) / width)) +
             (std::pow(place - near - from_near, 2) / 2);
    }
    return std::log(std::expm1(-2 * from_near * (place - near)) *
                    std::expm1(-2 * from_far * (far - place)));
  }

  /// Of the payoff, times this weight, times the density over the density's most.
  template <class Weight>
  [[nodiscard]] peak peak_with(const Weight& log_weight) const {
    const auto [least, most] = option.paying_levels();
    const double low = std::max(place_of(deviation > 0 ? least : most), -40.0);
    const double high = std::min(place_of(deviation > 0 ? most : least), 40.0);
    if (!(low < high)) return {0, -HUGE_VAL};
    const auto height = [&](double place) {
      return option.log_payoff(level_at(place)) + log_weight(place) - (place * place / 2);
    };
    return peak_of(height, low, high);
  }

  /// The higher, and the other if there is one.
  [[nodiscard]] std::pair<peak, peak> peaks() const {
    constexpr peak none{0, -HUGE_VAL};
    if (!option.knocks_in) return {peak_with([&](double at) { return log_stays(at); }), none};
    if (width < narrow) return {peak_with([](double) { return 0; }), none};
    const peak one =
        peak_with([&](double at) { return -2 * from_near * std::max(at - near, 0.0); });
    if (option.barriers() == 1) return {one, none};
    const peak other =
        peak_with([&](double at) { return -2 * from_far * std::max(far - at, 0.0); });
    return one.height >= other.height ? std::pair(one, other) : std::pair(other, one);
  }

  const terms& option;
  double mean;
  /// Negative if the direction is down.
  double deviation;
  double near;
  double far;
  double from_near;
  double from_far;
  double width;
};

float single(double value) { return static_cast<float>(std::clamp(value, -1e15, 1e15)); }

}  // namespace

aim aim_leap(const heston& model, const terms& option, leap& into) {
  const geometry shape(model, option);
  const auto [main, other] = shape.peaks();
  if (!(main.height > -HUGE_VAL)) return {};
  const double centre = main.place;
  const double level = shape.level_at(centre);

  // A payoff is the greater of the price and the strike, times a part of that.
  const bool is_call = !option.is_digital && option.sign > 0;
  const double greater = option.is_digital ? 0 : std::max(level, option.strike);
  into.moneyness = single(option.is_digital ? beyond : option.sign * (level - option.strike));
  into.moneyness_slope = single(option.is_digital ? 0 : option.sign * shape.deviation);
  into.boost_slope = single((is_call ? shape.deviation : 0) - centre);
  double boost = greater - main.height - (centre * centre / 2);

  into.near = single(shape.near - centre);
  into.far = single(shape.far - centre);
  into.from_near = single(shape.from_near);
  into.from_far = single(shape.from_far);
  into.width = single(shape.width);
  into.is_narrow = shape.width < narrow;
  if (into.is_narrow != 0) {
    into.second = single(shape.harmonic(2) / shape.harmonic(1) * std::exp(-3 * shape.decay()));
    into.third = single(shape.harmonic(3) / shape.harmonic(1) * std::exp(-8 * shape.decay()));
    into.lead = single(option.knocks_in ? shape.lead() : 0);
    boost += option.knocks_in ? 0 : shape.lead();
  }
  into.boost = single(boost);

  const double odds = std::exp(other.height - main.height);
  into.is_mixed = odds > 0;
  if (into.is_mixed != 0) {
    const double jump = other.place - centre;
    into.chance = single(odds / (1 + odds));
    into.jump = single(jump);
    into.odds = single(std::log(odds) - (jump * jump / 2));
  }
  const double largest =
      std::abs(boost) + std::abs(into.boost_slope) + (odds * std::abs(into.odds));
  return {main.height + std::log1p(odds), 0x1p-22 * (2 + largest)};
}

}  // namespace ec::detail::pricing
