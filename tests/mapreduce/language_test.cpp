// Known answers and errors, on every back end that can run.
#include <cmath>
#include <ec/resources.hpp>
#include <numeric>

#include "tests/mapreduce/bundles.hpp"
#include "tests/support/variants.hpp"

using namespace described;
using test::has;
using test::message_of;

namespace {

/// More than any description here needs for threads, and not a whole number of packs.
constexpr std::size_t many = 150'001;

template <class T>
std::vector<T> counting(std::size_t size, T first = 0) {
  std::vector<T> values(size);
  std::iota(values.begin(), values.end(), first);
  return values;
}

std::string reason_for(const ec::explanation& why, std::string_view suffix) {
  for (const ec::verdict& said : why.verdicts) {
    if (said.variant.name().ends_with(suffix)) return said.reason();
  }
  return "there is no such variant";
}

}  // namespace

TEST_CASE(
    "a description becomes named variants beside those written by hand, and shares its clauses") {
  const auto& bundle = ec::bundle_of<alternating>();
#ifdef __x86_64__
  const std::string simd = "folding.avx512 folding.avx2 folding.sse4";
#else
  const std::string simd = "folding.neon";
#endif
  CHECK(test::joined(bundle.variants()) ==
        "folding.threads " + simd +
            " folding.serial folding.cuda folding.opencl folding.everywhere by_hand");
  CHECK(test::joined(bundle.find("folding.opencl").traits()) == "ordered");
  CHECK(alternating(counting<int>(13)) == 13);
}

TEST_CASE("an operator that is not declared associative is applied in order") {
  const auto values = counting<int>(many);
  double expected = 100;
  for (const int each : values) {
    const volatile double unfused = each * 0.1;
    expected = unfused - expected;
  }
  const auto& bundle = ec::bundle_of<alternating>();
  test::every_variant fold(bundle);
  fold.skipped = "by_hand";
  fold.that_takes(std::tie(values), [&](const auto& call) { CHECK(call(values) == expected); });
  CHECK(alternating({}) == 100);
  for (const char* variant : {".threads", ".opencl", ".cuda"}) {
    CHECK(reason_for(bundle.explain(values), variant) == has("is not declared associative"));
  }
}

TEST_CASE_TEMPLATE(
    "deterministic mode gives the same bits from any variant and any number of cores", T, float,
    double) {
  const auto& bundle = ec::bundle_of<T(std::span<const T>), repeatable_sum>();
  test::every_variant sum(bundle);
  for (const std::size_t size : {std::size_t{0}, std::size_t{5}, std::size_t{1003}, many}) {
    std::vector<T> values(size);
    long double exact = 0;
    for (std::size_t i = 0; i < size; ++i)
      exact += std::pow(values[i] = std::tan(static_cast<T>(i)), 2.0L);
    const T first = repeatable_sum(values);
    CHECK(first == doctest::Approx(static_cast<double>(exact)));
    for (const std::size_t cores : {1U, 2U, 3U, 5U}) {
      const ec::resource_limit limit{{"cores", cores}};
      sum.that_takes(std::tie(values), [&](const auto& call) { CHECK(call(values) == first); });
    }
  }
  CHECK(sum.unreached().find(".threads") == std::string::npos);
}

TEST_CASE(
    "a body with a typed parameter keeps its scalar variants, and says why it has no others") {
  std::vector<particle> all(many, {1, 2});
  all[7].position = -1;
  const auto& bundle = ec::bundle_of<momentum>();
  CHECK(test::joined(bundle.applicable(all)) == "typed.threads typed.serial");
  test::every_variant(bundle).that_takes(
      std::tie(all), [&](const auto& call) { CHECK(call(all) == 2.0 * (many - 1)); });
  CHECK(reason_for(bundle.explain(all), ".opencl") == has("a body needs a plain number"));
}

TEST_CASE("a body that branches only for some arguments falls back before it has stored anything") {
  for (const bool branches : {false, true}) {
    auto values = counting<float>(many, -5);
    rectify(values, branches);
    CHECK(values[0] == 1);
    CHECK(std::ranges::equal(std::span(values).subspan(5), counting<float>(many - 5, 1)));
  }
  auto values = counting<float>(17);
  rectify(values, true);
  const ec::explanation why = ec::bundle_of<rectify>().explain(values, true);
  CHECK(why.str() == has("a body branches on a value"));
}

TEST_CASE("store works in place, and refuses other overlaps and lengths before it writes") {
  test::every_variant swap(ec::bundle_of<exchange>());
  auto a = counting<int>(many);
  auto b = counting<int>(many, 7);
  swap.that_takes(std::tie(a, b, a, b), [&](const auto& call) {
    const auto old_a = a;
    const auto old_b = b;
    const auto shorter = [](std::vector<int>& of) { return std::span(of).subspan(1); };
    const auto complaint = [&](auto... spans) {
      return message_of<std::invalid_argument>([&] { call(spans...); });
    };
    CHECK(complaint(std::span(a), shorter(b), std::span(a), std::span(b)) ==
          "ec::mr: zip was given lengths of 150000 and 150001");
    CHECK(complaint(std::span(a), std::span(b), std::span(a), shorter(b)) ==
          has("150001 elements, but a destination of 150000"));
    CHECK(complaint(shorter(a), shorter(b), shorter(b), std::span(a).first(many - 1)) ==
          has("overlaps a source"));
    call(a, b, a, b);
    CHECK((a == old_b && b == old_a));
  });
  CHECK(swap.unreached() == "");
}

TEST_CASE("an element that a filter drops cannot trap") {
  std::vector<int> out(40, 7);
  test::every_variant(ec::bundle_of<quotients>())
      .that_takes(std::tuple(-20, 20, std::span(out)), [&](const auto& call) {
        std::ranges::fill(out, 7);
        CHECK(call(-20, 20, out) == 38);
        CHECK((std::vector(&out[18], &out[21]) == std::vector{1 << 30, INT32_MIN, -(1 << 30)}));
        CHECK(out[38] == 7);
      });
  CHECK(quotients(5, -5, {}) == 0);
}

TEST_CASE("a key with no element gets the identity, and one out of range changes nothing") {
  test::every_variant peak(ec::bundle_of<peaks>());
  std::vector<int> keys(many);
  for (std::size_t i = 0; i < many; ++i) keys[i] = static_cast<int>(i % 2 * 2);
  auto values = counting<float>(many);
  values[0] = values[1] = NAN;
  std::vector<float> greatest(3);
  peak.that_takes(std::tie(keys, values, greatest), [&](const auto& call) {
    for (const int stray : {-1, 3}) {
      auto spoilt = keys;
      std::fill(spoilt.begin() + 29'900, spoilt.end(), stray);
      greatest = {1, 2, 3};
      CHECK(message_of<std::out_of_range>([&] { call(spoilt, values, greatest); }) ==
            "ec::mr: element 29900 has the key " + std::to_string(stray) +
                ", but reduce_by_key has 3 keys");
      CHECK((greatest == std::vector<float>{1, 2, 3}));
    }
    CHECK(message_of<std::out_of_range>([&] { call(keys, values, std::span<float>()); }) ==
          has("has 0 keys"));
    call(keys, values, greatest);
    CHECK((greatest == std::vector<float>{many - 1, -INFINITY, many - 2}));
  });
  CHECK(peak.unreached() == "");
  peaks({}, {}, greatest);
  CHECK((greatest == std::vector<float>(3, -INFINITY)));
}

TEST_CASE(
    "rows are reduced and mapped within a body, short or long, and their gaps are left alone") {
  test::every_variant projection(ec::bundle_of<project>());
  for (const auto& [rows, columns] :
       {std::pair<std::size_t, std::size_t>{20001, 2}, {19, 512}, {17, 0}}) {
    const auto cells = counting<float>(rows * (columns + 1));
    const ec::lib::matrix_view<const float> in{cells.data(), rows, columns, columns + 1};
    std::vector<float> axis(columns);
    if (columns != 0) axis.back() = 2;
    std::vector<float> expected(rows * (columns + 2), 7);
    for (std::size_t at = 0; at < rows * columns; ++at) {
      expected[(at / columns * (columns + 2)) + (at % columns)] =
          (at + 1) % columns == 0 ? in(at / columns, columns - 1) : 0;
    }
    std::vector<float> made(expected.size());
    const ec::lib::matrix_view<float> out{made.data(), rows, columns, columns + 2};
    projection.that_takes(std::tie(in, axis, out), [&](const auto& call) {
      std::ranges::fill(made, 7);
      CHECK(message_of<std::invalid_argument>([&] { call(in, std::vector<float>(3, 1), out); }) ==
            has(" and 3"));
      CHECK(std::ranges::count(made, 7) == std::ssize(made));
      call(in, axis, out);
      CHECK((made == expected));
    });
  }
  CHECK(projection.unreached() == "");
}

TEST_CASE("the functions are those of the C library") {
  std::vector<double> x(33);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = 0.1 + (static_cast<double>(i) / 8);
  std::vector<double> out(x.size());
  test::every_variant(ec::bundle_of<functions_of>())
      .that_takes(std::tie(x, out), [&](const auto& call) {
        std::ranges::fill(out, 0);
        call(x, out);
        for (std::size_t i = 0; i < x.size(); ++i) {
          const double v = x[i];
          CHECK(out[i] == doctest::Approx(exp(v) + (2 * log(v)) + (3 * sin(v)) + (4 * cos(v)) +
                                          (5 * tan(v)) + (6 * tanh(v)) + (7 * erf(v)) +
                                          (8 * round(v)) + (9 * pow(v, 1.5)) + (10 * atan2(v, 2)))
                              .epsilon(1e-12));
        }
      });
}

TEST_CASE("increments, limits, pairs and a body's own copy of a table mean the same everywhere") {
  std::vector<std::pair<int, float>> keyed(20, {5000, 0.5F});
  keyed[19] = {1, -1};
  const auto offsets = counting<float>(6000);
  std::vector<std::pair<float, int>> out(20);
  test::every_variant(ec::bundle_of<offset_each>())
      .that_takes(std::tie(keyed, offsets, out), [&](const auto& call) {
        std::ranges::fill(out, std::pair(0.0F, 0));
        call(keyed, offsets, out);
        CHECK((out[0] == std::pair(10'001.5F, 5001)));
        CHECK((out[19] == std::pair(std::numeric_limits<float>::max(), 2)));
      });
}
