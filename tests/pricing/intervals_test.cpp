// Whether a tally's interval holds the price as often as it says.
#include <random>
#include <vector>

#include "tests/pricing/closed_forms.hpp"
#include "tests/support/check.hpp"

using namespace ec::pricing;
using doctest::Approx;

namespace {

/// Counts the intervals that hold the price, for a hundred seeds each.
struct coverage {
  template <class Model>
  void add(const Model& model, const contract& option, double price, double widest) {
    INFO("strike ", option.strike, " in ", option.maturity, " years, kind ", option.payoff,
         option.side, option.knock, " from ", option.lower, " to ", option.upper, ": ", price);
    int hits = 0;
    double width = 0;
    for (int n = 0; n < 100; ++n) {
      const tally got = simulate(model, option, {0, 1024, tried++});
      hits += std::abs(got.price() - price) <= got.half_width() ? 1 : 0;
      width = std::max(width, got.half_width());
    }
    // One that holds 95% of the time does worse than this once in 100,000.
    CHECK(hits >= 84);
    CHECK(width <= widest);
    held += hits;
  }

  [[nodiscard]] double rate() const { return held / static_cast<double>(tried); }

  std::uint64_t tried = 0;
  int held = 0;
};

/// With strikes and barriers from near the money to where hardly a path goes.
std::vector<std::pair<black_scholes, contract>> black_scholes_grid() {
  std::vector<std::pair<black_scholes, contract>> all;
  for (const auto& [volatility, years] : {std::pair(0.01, 0.01), {0.2, 1.0}, {2.0, 4.0}}) {
    const auto away = [deviation = volatility * std::sqrt(years)](double deviations) {
      return 100 * std::exp(std::min(deviations * deviation, 20.0));
    };
    const auto add = [&, model = black_scholes{100, 0.05, volatility}, maturity = years](
                         payoff kind, side which, double strike, double lower, double upper) {
      all.push_back({model, {kind, which, strike, maturity, lower, upper}});
      if (kind != payoff::european)
        all.push_back({model, {kind, which, strike, maturity, lower, upper, knock::in}});
    };
    for (const side which : {side::call, side::put}) {
      for (const double strike : {-7, -3, 0, 1, 3, 7})
        add(payoff::european, which, away(strike), 0, 0);
      for (const double barrier : {0.001, 1.0, 5.0}) {
        for (const double strike : {-2, 0, 2}) {
          add(payoff::barrier, which, away(strike), away(-barrier), 0);
          add(payoff::barrier, which, away(strike), 0, away(barrier));
        }
      }
    }
    for (const auto& [down, up] :
         {std::pair(0.3, 0.2), {0.7, 1.0}, {1.0, 0.9}, {2.0, 0.001}, {1.0, 3.0}, {5.0, 5.0}}) {
      add(payoff::double_barrier, side::call, 100, away(-down), away(up));
      add(payoff::double_barrier, side::put, 100, away(-down), away(up));
      add(payoff::digital_double_barrier, side::call, 0, away(-down), away(up));
    }
  }
  return all;
}

}  // namespace

TEST_CASE("Black-Scholes intervals are narrow, and hold the closed forms") {
  CHECK(test::by_images({100, 0.05, 2}, {.strike = 100, .maturity = 4}) == Approx(95.8868));
  coverage seen;
  for (const auto& [model, option] : black_scholes_grid()) {
    INFO("volatility ", model.volatility);
    const double price = test::by_images(model, option);
    // Paths seldom land between a strike and a barrier just past it, but little is paid there.
    const bool is_sliver = price < 1e-10 && std::max(option.lower, option.upper) > 0 &&
                           std::min(std::abs(option.lower - option.strike),
                                    std::abs(option.upper - option.strike)) < 0.5;
    seen.add(model, option, price, (is_sliver ? 20 : 0.5) * price);
    const tally closely = simulate(model, option, {0, 1 << 20, seen.tried});
    CHECK(std::abs(closely.price() - price) <= 2.2 * closely.half_width());
  }
  const contract corridor{payoff::digital_double_barrier, side::call, 0, 1, 98, 102};
  const double hardly = test::double_no_touch({100, 0.05, 0.2}, 1, 98, 102);
  seen.add(black_scholes{100, 0.05, 0.2}, corridor, hardly, 0.5 * hardly);
  MESSAGE(seen.held, " of ", seen.tried);
  CHECK(seen.rate() >= 0.94);
}

TEST_CASE("Heston and Asian intervals hold the closed forms") {
  coverage seen;
  const auto add_call = [&](const heston& model, double strike, double years, double widest) {
    const double price = test::european_call(model, strike, years);
    seen.add(model, {.strike = strike, .maturity = years}, price, widest * price);
  };
  add_call({100, 0.03, 0.05, 2, 0.04, 0.3, -0.7}, 100, 1, 0.1);
  add_call({100, 0.03, 0.05, 2, 0.04, 0.3, -0.7}, 230, 1, 0.5);
  add_call({100, 0.05, 4, 1, 4, 1, 0.5}, 100, 4, 0.1);
  // The price's square has no mean.
  add_call({100, 0, 0.09, 0.5, 0.09, 1, 0.9}, 150, 5, 0.3);
  // Case I of Andersen, "Efficient Simulation of the Heston Stochastic Volatility Model".
  add_call({100, 0, 0.04, 0.5, 0.04, 1, -0.9}, 140, 10, 1);

  const heston steady{100, 0.05, 0.04, 1, 0.04, 0, 0};
  for (const contract& option :
       {contract{payoff::barrier, side::call, 100, 1, 0, 200, knock::in},
        contract{payoff::barrier, side::call, 100, 1, 60, 0, knock::in},
        contract{payoff::double_barrier, side::call, 250, 1, 80, 300},
        contract{payoff::digital_double_barrier, side::call, 0, 1, 45, 220, knock::in}}) {
    seen.add(steady, option, test::by_images({100, 0.05, 0.2}, option), 0.5);
  }
  // Cases 1 and 7 of Linetsky, "Spectral Expansions for Asian (Average Price) Options".
  seen.add(black_scholes{2, 0.02, 0.1}, {payoff::asian, side::call, 2, 1}, 0.0559860415, 0.003);
  seen.add(black_scholes{2, 0.05, 0.5}, {payoff::asian, side::call, 2, 2}, 0.3500952199, 0.02);
  MESSAGE(seen.held, " of ", seen.tried);
  CHECK(seen.rate() >= 0.94);
}

TEST_CASE("the bias of the steps is bounded, and falls with more, against closed forms") {
  const heston rough{100, 0, 0.04, 0.5, 0.04, 1, -0.9};
  const contract option{.strike = 100, .maturity = 10};
  const double price = test::european_call(rough, 100, 10);
  const tally few = simulate(rough, option, {0, 1 << 19});
  CHECK(std::abs(few.price() - price) > few.scatter());
  CHECK(std::abs(few.price() - price) < few.half_width());
  CHECK(simulate(rough, option, {0, 1 << 16, 0, 8192}).bias() < few.bias() / 2);
}

TEST_CASE("any option that is taken has an interval that meets what no arbitrage allows") {
  std::mt19937_64 random(1);
  const auto any = [&](std::initializer_list<double> values) {
    return values.begin()[random() % values.size()];
  };
  for (int n = 0; n < 1500; ++n) {
    const double spot = any({1e-12, 1, 1e12});
    const double years = any({0, 1e-30, 1e-6, 1, 20});
    const double rate = any({-1, 0, 0.05, 1});
    const auto variance = [&] { return any({0, 1e-20, 1e-8, 0.04, 0.79}); };
    const auto kind = static_cast<payoff>(random() % 5);
    contract option{kind, static_cast<side>(random() % 2), spot * any({0, 1e-9, 0.9, 1, 3, 1e9}),
                    years};
    const bool has_lower = kind > payoff::barrier || (kind == payoff::barrier && n % 4 < 2);
    if (has_lower) option.lower = spot * any({1e-9, 0.5, 0.999999, 1});
    if (kind > payoff::barrier || (kind == payoff::barrier && !has_lower))
      option.upper = spot * any({1.000001, 2, 1e9});
    option.knock = static_cast<knock>(random() % 2);
    const heston model{
        spot,           rate, variance(), any({0, 1, 50}), variance(), any({0, 1e-3, 1, 10}),
        any({-1, 0, 1})};
    if (steps(model, option) > 1 << 14) continue;
    const tally got =
        n % 2 == 0 ? simulate(model, option, {0, 32})
                   : simulate(black_scholes{spot, rate, std::sqrt(model.v0)}, option, {0, 32});
    const double discount = std::exp(-rate * years);
    double most =
        option.side == side::put ? option.strike * discount : spot * std::max(discount, 1.0);
    if (kind == payoff::digital_double_barrier) most = discount;
    INFO(n, ": ", got.price(), " +- ", got.half_width(), ", within ", got.range);
    CHECK(got.price() + (2 * got.half_width()) >= 0);
    CHECK(got.price() - (2 * got.half_width()) <= most * (1 + 1e-12));
    CHECK(got.half_width() <= 2 * most);
  }
}
