// Prices that need no paths.
#pragma once

#include <complex>
#include <ec/pricing.hpp>
#include <numbers>
#include <tuple>

namespace test {

using std::numbers::pi;

inline double normal_below(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

inline double european_call(const ec::pricing::black_scholes& m, double strike, double years) {
  const double deviation = m.volatility * std::sqrt(years);
  const double d = ((std::log(m.spot / strike) + (m.rate * years)) / deviation) + (deviation / 2);
  return (m.spot * normal_below(d)) -
         (strike * std::exp(-m.rate * years) * normal_below(d - deviation));
}

/// By reflection, for a barrier below the strike.
inline double down_and_in_call(const ec::pricing::black_scholes& m, double strike, double years,
                               double barrier) {
  return std::pow(barrier / m.spot, (2 * m.rate / (m.volatility * m.volatility)) - 1) *
         european_call({barrier * barrier / m.spot, m.rate, m.volatility}, strike, years);
}

/// Any Black-Scholes option but an Asian, by the method of images. A small price is not the
/// difference of large ones, except for a knock-out in a narrow corridor.
inline double by_images(const ec::pricing::black_scholes& m, const ec::pricing::contract& option) {
  using namespace ec::pricing;
  using wide = long double;
  const wide variance = wide{m.volatility} * m.volatility * option.maturity;
  const wide mean = (wide{m.rate} * option.maturity) - (variance / 2);
  const auto mass = [&](wide from, wide to) {
    if (from + to < 0) std::tie(from, to) = std::pair(-to, -from);
    const wide unit = std::sqrt(2 * variance);
    return (std::erfc(from / unit) - std::erfc(to / unit)) / 2;
  };
  const auto level = [&](double price, wide otherwise) {
    return price > 0 ? std::log(wide{price} / m.spot) : otherwise;
  };
  // Of paths from `source` that end between two levels.
  const auto paid = [&](wide source, wide from, wide to) -> wide {
    const bool is_digital = option.payoff == payoff::digital_double_barrier;
    const bool is_call = option.side == side::call;
    if (!is_digital && is_call) from = std::max(from, level(option.strike, -1e4));
    if (!is_digital && !is_call) to = std::min(to, level(option.strike, -1e4));
    const wide middle = source + mean;
    const wide cash = mass(from - middle, to - middle);
    if (from >= to || cash == 0) return 0;
    const wide shares = m.spot * std::exp(middle + (variance / 2)) *
                        mass(from - middle - variance, to - middle - variance);
    return std::exp(mean * source / variance) *
           (is_digital ? cash : (is_call ? 1 : -1) * (shares - (option.strike * cash)));
  };
  const wide lower = level(option.lower, -1e4);
  const wide upper = level(option.upper, 1e4);
  wide touched = 0;
  for (int k = -40; k <= 40; ++k) {
    const wide shift = 2 * k * (upper - lower);
    touched += paid((2 * upper) + shift, lower, upper) - (k != 0 ? paid(shift, lower, upper) : 0);
  }
  const wide alive = option.knock == knock::in
                         ? paid(0, -1e4, lower) + paid(0, upper, 1e4) + touched
                         : paid(0, lower, upper) - touched;
  return static_cast<double>(alive * std::exp(-m.rate * option.maturity));
}

/// Hui's series.
inline double double_no_touch(const ec::pricing::black_scholes& m, double years, double lower,
                              double upper) {
  const double variance = m.volatility * m.volatility;
  const double width = std::log(upper / lower);
  const double a = 0.5 - (m.rate / variance);
  double sum = 0;
  for (int i = 1; i < 100; ++i) {
    const double k = i * pi / width;
    sum += 2 * k / width *
           (std::pow(m.spot / lower, a) - (std::pow(-1, i) * std::pow(m.spot / upper, a))) /
           ((a * a) + (k * k)) * std::sin(k * std::log(m.spot / lower)) *
           std::exp(-(((k * k) + (a * a)) * variance / 2 + m.rate) * years);
  }
  return sum;
}

/// Lewis's integral of Heston's characteristic function.
inline double european_call(const ec::pricing::heston& m, double strike, double years) {
  const double moneyness = std::log(m.spot / strike) + (m.rate * years);
  double integral = 0;
  for (int n = 0; n < 100'000; ++n) {
    const double u = (n + 0.5) * 0.02;
    const double size = (u * u) + 0.25;
    const std::complex b(m.kappa - (m.rho * m.xi / 2), -m.rho * m.xi * u);
    const auto d = std::sqrt((b * b) + (m.xi * m.xi * size));
    const auto g = (b - d) / (b + d);
    const auto decay = std::exp(-d * years);
    const auto exponent =
        m.kappa * m.theta * ((b - d) * years - 2.0 * std::log((1.0 - g * decay) / (1.0 - g))) +
        m.v0 * (b - d) * (1.0 - decay) / (1.0 - g * decay);
    integral +=
        0.02 * std::exp(exponent / (m.xi * m.xi) + std::complex(0.0, u * moneyness)).real() / size;
  }
  return m.spot - (std::sqrt(m.spot * strike) * std::exp(-m.rate * years / 2) * integral / pi);
}

}  // namespace test
