#include <ec/pricing.hpp>
#include <ec/resources.hpp>

#include "tests/pricing/closed_forms.hpp"
#include "tests/support/variants.hpp"

using namespace ec::pricing;
using doctest::Approx;

namespace {

constexpr black_scholes calm{100, 0.05, 0.2};
constexpr heston mild{100, 0.03, 0.05, 2, 0.04, 0.3, -0.7};

/// Within 3.3 standard errors.
template <class Model>
void check_price(const Model& model, const contract& option, double expected) {
  const tally got =
      simulate(model, option, {0, steps(model, option) > 100 ? 1U << 16U : 1U << 22U});
  INFO(got.price(), " +- ", got.half_width(), ", expected ", expected);
  CHECK(std::abs(got.price() - expected) < 1.7 * got.half_width());
  CHECK(got.half_width() < 0.1 * expected);
}

template <class Model>
void check_variants(const Model& model) {
  test::every_variant tested(
      ec::bundle_of<tally(const Model&, const contract&, path_range), simulate>());
  const contract options[] = {
      {payoff::european, side::put, 105, 1},
      {payoff::asian, side::call, 100, 1},
      {payoff::barrier, side::call, 100, 1, 90, 0, knock::in},
      {payoff::double_barrier, side::put, 100, 1, 80, 120},
      {payoff::double_barrier, side::put, 100, 1, 90, 110, knock::in},
      {payoff::digital_double_barrier, side::call, 0, 1, 70, 150, knock::in},
      {payoff::digital_double_barrier, side::call, 0, 1, 85, 115}};
  for (const contract& option : options) {
    // Across the carry into the high word of the paths' numbers.
    const path_range paths{0xffff'ffe5, 3 + ((1U << 18U) / steps(model, option)), 0x1234'5678'9abc};
    const tally head = simulate(model, option, {paths.first, 7, paths.seed});
    const tally expected =
        head + simulate(model, option, {paths.first + 7, paths.count - 7, paths.seed});
    tested.that_takes(std::tie(model, option, paths), [&](const auto& call) {
      const tally got = call(model, option, paths);
      CHECK(got.paths == paths.count);
      CHECK(got.sum == Approx(expected.sum).epsilon(1e-4));
      CHECK(got.squares == Approx(expected.squares).epsilon(1e-4));
      CHECK(got.half_width() == Approx(expected.half_width()).epsilon(1e-3));
    });
    CHECK(simulate(model, option, {paths.first, paths.count, 1}).sum != Approx(expected.sum));
    CHECK(simulate(model, option, {}).sum == 0);
  }
  CHECK(tested.unreached() == "");
}

}  // namespace

TEST_CASE("every variant draws the same paths, however they are split") {
  check_variants(calm);
  check_variants(mild);
}

TEST_CASE("the number of cores leaves no trace") {
  const auto on = [](std::size_t cores, const auto& model, std::uint64_t paths) {
    const ec::resource_limit limit{{"cores", cores}};
    const tally made = simulate(model, {.strike = 90, .maturity = 1}, {5, paths});
    return std::array{made.sum, made.squares, made.gaps};
  };
  for (const std::size_t cores : {2U, 3U}) {
    CHECK(on(cores, calm, 300'001) == on(1, calm, 300'001));
    CHECK(on(cores, mild, 301) == on(1, mild, 301));
  }
}

TEST_CASE("Black-Scholes prices agree with closed forms") {
  const double call = test::european_call(calm, 100, 1);
  const double knocked_in = test::down_and_in_call(calm, 100, 1, 90);
  const double no_touch = test::double_no_touch(calm, 1, 80, 125);
  CHECK(call == Approx(10.450584));
  check_price(calm, {payoff::european, side::call, 100, 1}, call);
  check_price(calm, {payoff::european, side::put, 100, 1}, call - 100 + (100 * std::exp(-0.05)));
  check_price(calm, {payoff::barrier, side::call, 100, 1, 90, 0, knock::in}, knocked_in);
  check_price(calm, {payoff::barrier, side::call, 100, 1, 90}, call - knocked_in);
  check_price(calm, {payoff::digital_double_barrier, side::call, 0, 1, 80, 125}, no_touch);
  check_price(calm, {payoff::digital_double_barrier, side::call, 0, 1, 80, 125, knock::in},
              std::exp(-0.05) - no_touch);
  // With no strike, it pays the average itself.
  check_price(calm, {payoff::asian, side::call, 0, 1}, 100 * (1 - std::exp(-0.05)) / 0.05);
  // Case 5 of Linetsky, "Spectral Expansions for Asian (Average Price) Options".
  check_price(black_scholes{2, 0.05, 0.5}, {payoff::asian, side::call, 2, 1}, 0.2464156905);
}

TEST_CASE("Heston prices agree with closed forms") {
  CHECK(test::european_call(heston{100, 0.05, 0.09, 2, 0.09, 1, -0.3}, 100, 5) == Approx(34.9998));
  check_price(mild, {payoff::european, side::call, 115, 1}, test::european_call(mild, 115, 1));
  check_price(heston{100, 0.05, 0.04, 1, 0.04, 0, 0},
              {payoff::barrier, side::call, 100, 1, 90, 0, knock::in},
              test::down_and_in_call(calm, 100, 1, 90));
}

TEST_CASE("edges") {
  CHECK(simulate(calm, {payoff::european, side::call, 90, 0}, {0, 9}).price() == Approx(10));
  CHECK(simulate(calm, {payoff::barrier, side::call, 90, 1, 0, 99}, {0, 99}).price() == 0);
  CHECK(simulate(black_scholes{100, 0, 0}, {payoff::double_barrier, side::put, 110, 1, 99, 101},
                 {0, 9})
            .price() == Approx(10));
  const auto error_of = [](const heston& model, const contract& option) {
    return test::message_of<std::invalid_argument>([&] { simulate(model, option, {0, 1}); });
  };
  CHECK(test::message_of<std::invalid_argument>([] { simulate(mild, {}, {0, 1, 0, 1 << 21}); }) ==
        test::has("steps is 2097152"));
  CHECK(error_of({100, 0, 0.04, 1, 0.04, 1, 1.5}, {}) == "rho is 1.5, not from -1 to 1");
  CHECK(error_of(mild, {payoff::double_barrier, side::put, 1, 1, 120, 80}) ==
        test::has("an upper above it"));
}
