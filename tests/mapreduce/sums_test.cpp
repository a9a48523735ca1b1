// Sums and guarded divisions, on every back end that can run.
#include "tests/mapreduce/sums.hpp"

#include <climits>
#include <numeric>
#include <random>

#include "tests/support/variants.hpp"

using namespace sums;

namespace {

/// Past where a `float` stops counting.
constexpr std::size_t long_run = 20'000'003;

long double error_of(long double found, long double exact) { return std::abs((found / exact) - 1); }

}  // namespace

TEST_CASE("a long sum of equal terms is within a few roundings") {
  const std::vector<float> all(long_run, 0.1F);
  const long double narrow = 0.1F;
  const long double wide = 0.1F * 0.1;
  test::every_variant sum(ec::bundle_of<totals>());
  sum.that_takes(std::tie(all), [&](const auto& call) {
    const auto [of_floats, of_doubles] = call(all);
    CHECK(error_of(of_floats, narrow * long_run) < 1e-6);
    CHECK(error_of(of_doubles, wide * long_run) < 2e-15);
  });
  CHECK(error_of(mr::sum(all), narrow * long_run) < 1e-6);

  std::array<float, 2> floats{};
  std::array<double, 2> doubles{};
  test::every_variant by_key(ec::bundle_of<totals_by_parity>());
  by_key.that_takes(std::tie(all, floats, doubles), [&](const auto& call) {
    call(all, floats, doubles);
    constexpr std::size_t odd = long_run / 2;
    CHECK(error_of(floats[0], narrow * (odd + 1)) < 1e-7);
    CHECK(error_of(floats[1], narrow * odd) < 1e-7);
    CHECK(error_of(doubles[1], wide * odd) < 1e-12);
  });
  CHECK(sum.unreached() + by_key.unreached() == "");
}

TEST_CASE("a sum of any length and range is within a few roundings, and nested has the same bits") {
  std::mt19937_64 random(SEED);
  test::every_variant sum(ec::bundle_of<totals>());
  test::every_variant within(ec::bundle_of<multiples>());
  const std::vector<float> ones(19, 1);
  std::vector<float> out(ones.size());
  for (const std::size_t size : {1U, 31U, 32U, 33U, 511U, 512U, 513U, 527U, 1041U, 300'007U}) {
    INFO("seed ", SEED, ", ", size, " elements");
    std::vector<float> all(size);
    for (float& each : all) each = std::exp2(std::uniform_real_distribution(-20.F, 20.F)(random));
    const long double exact = std::accumulate(all.begin(), all.end(), 0.0L);
    sum.that_takes(std::tie(all),
                   [&](const auto& call) { CHECK(error_of(call(all).first, exact) < 1e-6); });
    const float expected = mr::sum(all);
    CHECK(error_of(expected, exact) < 1e-6);
    within.that_takes(std::tie(all, ones, out), [&](const auto& call) {
      call(all, ones, out);
      CHECK(out == std::vector(out.size(), expected));
    });
  }
}

TEST_CASE("a sum that is infinite stays so, and is a NaN only where it must be") {
  test::every_variant sum(ec::bundle_of<totals>());
  std::vector<float> all(600'000, 1);
  const auto check = [&](bool (*is_right)(float)) {
    sum.that_takes(std::tie(all), [&](const auto& call) { CHECK(is_right(call(all).first)); });
  };
  all[700] = INFINITY;
  check([](float total) { return total == INFINITY; });
  all.back() = -INFINITY;
  check([](float total) { return std::isnan(total); });
  std::ranges::fill(all, -1e35F);
  check([](float total) { return total == -INFINITY; });
}

TEST_CASE("integers are added in the type of the result, where that is wider") {
  test::every_variant sum(ec::bundle_of<wide_totals>());
  test::every_variant average(ec::bundle_of<mean>());
  for (const std::int64_t size : {3, 600'001}) {
    const std::vector<int> all(static_cast<std::size_t>(size), 1'000'000'000);
    const std::int64_t exact = size * all[0];
    const std::tuple expected(-exact, static_cast<std::uint64_t>(exact), static_cast<double>(exact),
                              static_cast<unsigned>(exact));
    sum.that_takes(std::tie(all), [&](const auto& call) { CHECK((call(all) == expected)); });
    average.that_takes(std::tie(all), [&](const auto& call) { CHECK(call(all) == 1e9); });
  }
  CHECK(sum.unreached() + average.unreached() == "");
}

TEST_CASE("a division that select discards does not trap") {
  test::every_variant divide(ec::bundle_of<guarded>());
  test::every_variant combine(ec::bundle_of<guarded_operator>());
  for (const std::size_t size : {5U, 200'003U}) {
    std::vector<int> x(size, INT_MIN);
    std::vector<int> y(size);
    std::vector<int> expected(size);
    for (std::size_t i = 0; i < size; ++i) {
      y[i] = static_cast<int>(i % 5) - 1;
      expected[i] = 11 + (y[i] < 1 ? 0 : (x[i] / y[i]) + (x[i] % y[i]) + (100 / std::min(y[i], 2)));
    }
    std::vector<int> out(size);
    divide.that_takes(std::tie(x, y, out), [&](const auto& call) {
      std::ranges::fill(out, 1);
      call(x, y, out);
      CHECK(out == expected);
    });
    for (int& each : y) ++each;
    combine.that_takes(std::tie(y), [&](const auto& call) { CHECK(call(y) == 4); });
    CHECK(mr::evaluate(mr::zip(y, y) | mr::map(quotient) | mr::reduce(mr::max)) == 1);
  }
  CHECK(divide.unreached() + combine.unreached() == "");
}

TEST_CASE("a body that branches keeps the short cuts of && and ||") {
  const std::array indices{-1, 0, 1, 7};
  const std::vector<int> marks{0, 1};
  const auto is_marked = [&](auto i) {
    return i >= 0 && i < 2 && marks.at(mr::cast<std::size_t>(i)) != 0;
  };
  CHECK(mr::sum(indices | mr::map(is_marked)) == 1);
}
