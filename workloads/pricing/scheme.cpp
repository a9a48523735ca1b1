#include "workloads/pricing/scheme.hpp"

#include <bit>
#include <optional>
#include <stdexcept>
#include <string>

#include "workloads/pricing/aim.hpp"

namespace ec::detail::pricing {
namespace {

/// The mean of exp(x t) for t from 0 to 1.
double mean_exp(double x) { return x != 0 ? std::expm1(x) / x : 1; }

/// Expected, until maturity.
double total_variance(const heston& model, double maturity) {
  return std::lerp(model.theta, model.v0, mean_exp(-model.kappa * maturity)) * maturity;
}

/// Below this, the price follows the rate.
constexpr double no_variance = 1e-28;

/// With fewer, a path and its coarse twin could be alike in being wrong: a step would overshoot the
/// variance's mean, or move it by more than its size.
double fewest_steps(const heston& model, double maturity) {
  const double variance = total_variance(model, maturity);
  const double shaken = variance > no_variance ? std::pow(model.xi * maturity, 2) / variance : 0;
  return std::max(shaken, 8 * model.kappa * maturity);
}

std::uint32_t whole_steps(double needed, std::uint32_t least) {
  const double wanted = std::max({1024.0, needed, static_cast<double>(least)});
  return std::bit_ceil(static_cast<std::uint32_t>(std::min<double>(wanted, most_steps)));
}

/// Of the final price, or of the average, as a multiple of the spot.
double forward_of(const heston& model, const terms& option) {
  const double growth = model.rate * option.maturity;
  return option.is_asian ? mean_exp(growth) : std::exp(growth);
}

/// These give a price at maturity, as a multiple of the spot or of a digital's one.
simulation without_paths(double known, double rounding = 0) { return {{}, known, 0, rounding}; }

/// The call less the put, or the other way round.
simulation gain_of(const heston& model, const terms& option) {
  const double forward = forward_of(model, option);
  const double strike = std::exp(option.strike);
  return without_paths(option.sign * (forward - strike), 0x1p-46 * std::min(forward, strike));
}

simulation certain(const heston& model, const terms& option) {
  const double end = model.rate * option.maturity;
  const bool is_knocked = end <= option.lower || end >= option.upper;
  if (is_knocked != option.knocks_in) return without_paths(0);
  if (option.is_digital) return without_paths(1);
  const simulation gain = gain_of(model, option);
  return without_paths(std::max(gain.known, 0.0), gain.rounding);
}

/// What no paths can narrow: from nothing to the most that the option could be worth.
simulation unknown(const heston& model, const terms& option) {
  const double most = option.sign > 0 ? forward_of(model, option) : std::exp(option.strike);
  const double half = option.is_digital ? 0.5 : most / 2;
  return without_paths(half, half);
}

simulation aimed(const heston& model, const terms& option, std::uint32_t steps) {
  scheme path{};
  path.barriers = option.barriers();
  path.knocks_in = option.knocks_in;
  const auto [log_bound, rounding] =
      steps == 1 ? aim_leap(model, option, path.leap) : aim_walk(model, option, steps, path.walk);
  // Squares must not leave the doubles.
  constexpr double extreme = 300;
  if (log_bound < -extreme) return without_paths(0, std::exp(log_bound));
  if (!(log_bound < extreme)) return unknown(model, option);
  return {path, 0, std::exp(log_bound), rounding * std::exp(log_bound)};
}

/// Of a call and a put, the one with the lower bound is simulated, and parity gives the other.
simulation with_parity(const heston& model, const terms& option, std::uint32_t steps) {
  terms twin = option;
  twin.sign = -option.sign;
  const simulation direct = aimed(model, option, steps);
  simulation other = aimed(model, twin, steps);
  const simulation gain = gain_of(model, option);
  other.known += gain.known;
  other.rounding += gain.rounding;
  const auto doubt = [](const simulation& of) { return of.range + (0x1p20 * of.rounding); };
  return doubt(direct) <= doubt(other) ? direct : other;
}

simulation at_maturity(const heston& model, terms option, std::uint32_t steps) {
  if (option.lower >= 0 || option.upper <= 0) {
    if (!option.knocks_in) return without_paths(0);
    if (option.is_digital) return without_paths(1);
    option.lower = -beyond;
    option.upper = beyond;
    option.knocks_in = false;
  }
  if (total_variance(model, option.maturity) <= no_variance) return certain(model, option);
  if (fewest_steps(model, option.maturity) > most_steps) return unknown(model, option);
  return option.barriers() > 0 ? aimed(model, option, steps) : with_parity(model, option, steps);
}

terms terms_of(const contract& option, double spot) {
  const auto level = [&](double price, double otherwise) {
    return price > 0 ? std::log(price / spot) : otherwise;
  };
  return {.maturity = option.maturity,
          .sign = option.side == side::call ? 1.0 : -1.0,
          .strike = level(option.strike, -beyond),
          .lower = level(option.lower, -beyond),
          .upper = level(option.upper, beyond),
          .is_asian = option.payoff == payoff::asian,
          .is_digital = option.payoff == payoff::digital_double_barrier,
          .knocks_in = option.payoff >= payoff::barrier && option.knock == knock::in};
}

/// Aiming takes as long as thousands of steps, and a thread's next call is mostly for the same.
struct remembered {
  heston model;
  terms option;
  std::uint32_t steps;
  simulation made;
};
constinit thread_local std::optional<remembered> last;

simulation prepared(const heston& model, const contract& given, const path_range& paths,
                    std::uint32_t steps) {
  if (paths.steps > most_steps)
    throw std::invalid_argument("steps is " + std::to_string(paths.steps) +
                                ", and the most is 2^20");
  const terms option = terms_of(given, model.spot);
  if (!last || last->model != model || last->option != option || last->steps != steps)
    last = {model, option, steps, at_maturity(model, option, steps)};
  simulation made = last->made;
  made.path.key_low = static_cast<unsigned>(paths.seed);
  made.path.key_high = static_cast<unsigned>(paths.seed >> 32U);
  made.path.steps = steps;
  const double scale =
      std::exp(-model.rate * option.maturity) * (option.is_digital ? 1 : model.spot);
  made.rounding += 0x1p-44 * std::abs(made.known);
  for (double* amount : {&made.known, &made.range, &made.rounding}) *amount *= scale;
  return made;
}

}  // namespace

tally simulation::in_money(std::uint64_t paths, const sums& of) const {
  const double all_known = known * static_cast<double>(paths);
  return {
      .paths = paths,
      .sum = all_known + (range * of.payoffs),
      .squares = (known * (all_known + (2 * range * of.payoffs))) + (range * range * of.squares),
      .gaps = range * of.gaps,
      .gap_squares = range * range * of.gap_squares,
      .range = range,
      .rounding = rounding};
}

simulation prepare(const black_scholes& model, const contract& option, const path_range& paths) {
  check(model, option);
  const double variance = model.volatility * model.volatility;
  return prepared({model.spot, model.rate, variance, 0, variance, 0, 0}, option, paths,
                  steps(model, option, paths.steps));
}

simulation prepare(const heston& model, const contract& option, const path_range& paths) {
  check(model, option);
  return prepared(model, option, paths, steps(model, option, paths.steps));
}

}  // namespace ec::detail::pricing

namespace ec::pricing {

std::uint32_t steps(const black_scholes& /*model*/, const contract& option, std::uint32_t least) {
  return option.payoff == payoff::asian ? detail::pricing::whole_steps(0, least) : 1;
}

std::uint32_t steps(const heston& model, const contract& option, std::uint32_t least) {
  using namespace detail::pricing;
  const double needed = fewest_steps(model, option.maturity);
  return whole_steps(needed <= most_steps ? needed : 0, least);
}

}  // namespace ec::pricing
