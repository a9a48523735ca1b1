// The cost model, and what a learning bundle chooses to try. All times here are made up.
#include "planning/runtime/learning/contest.hpp"

#include <ec/introspect.hpp>
#include <functional>
#include <random>

#include "tests/planning/learned.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace ec::detail;
using namespace ec::detail::planning;
using cost = std::function<double(double)>;

/// The seconds that such calls take, over those of the best choice for each.
double lag_of(const std::array<cost, 3>& costs, const std::function<double()>& draw,
              double seconds = 2) {
  const ranking& ranked = current_ranking(ec::bundle_of<learned::simulated>().state());
  experience seen;
  contest rivals(ranked, seen, 0, 0);
  double clock = 0;
  double best = 0;
  while (best < seconds) {
    const double n = draw();
    const void* const args[] = {&n};
    heat& at = rivals.heat_at(metric_bucket(n) / 4, n, ranked.usual, clock);
    const contest::verdict wanted = rivals.judge(at, args, clock);
    const variant_state& ran =
        *(wanted.next ? rivals.contenders[*wanted.next].step : rivals.order_of(at, 3).front())
             .variant;
    const double taken = costs.at(ran.index)(n);
    clock += taken;
    best += std::min({costs[0](n), costs[1](n), costs[2](n)});
    wanted.next
        ? (void)rivals.add_sample(at, rivals.contender_for(ran, {}).value(), n, taken, 1, clock)
        : contest::look_again(at);
  }
  return clock / best;
}

std::function<double()> spread(double least, double most, unsigned seed) {
  return [random = std::mt19937_64(seed),
          logarithm = std::uniform_real_distribution(std::log(least), std::log(most))]() mutable {
    return std::round(std::exp(logarithm(random)));
  };
}

std::function<double()> by_turns(double small, double large) {
  return [=, turn = 0]() mutable { return ++turn % 2 == 0 ? large : small; };
}

const cost linear = [](double n) { return 50e-9 + (n * 1e-9); };
const cost set_up = [](double n) { return 20e-6 + (n * 0.5e-9); };
const cost slow = [](double n) { return 100 * linear(n); };
const cost quadratic = [](double n) { return 10e-9 + (n * n * 0.02e-9); };

TEST_CASE("a loser is given up at small sizes, and one with a fixed cost is not") {
  for (unsigned seed = 0; seed < 10; ++seed) {
    CAPTURE(seed);
    CHECK(lag_of({linear, slow, set_up}, spread(10, 1e7, seed)) < 1.1);
    CHECK(lag_of({linear, quadratic, set_up}, spread(10, 1e7, seed)) < 1.1);
  }
}

TEST_CASE("with nothing between two sizes, it leaps only where that is bearable") {
  CHECK(lag_of({linear, slow, set_up}, by_turns(10'000, 1e7), 1) < 1.25);
  CHECK(lag_of({linear, quadratic, linear}, by_turns(30, 1e7)) < 1.01);
  CHECK(lag_of({[](double n) { return 2 * linear(n); }, linear, slow}, by_turns(100, 1e5), 0.05) <
        1.25);
}

TEST_CASE("on long calls alone, the reference waits until its trial is bearable") {
  const auto large = [] { return 5e5; };
  const cost glacial = [](double n) { return 1000 * linear(n); };
  const cost slower = [](double n) { return 2 * linear(n); };
  CHECK(lag_of({linear, slower, glacial}, large, 0.5) < 1.02);
  // It is still tried: soon if the usual order is not borne out, and otherwise in the end.
  CHECK(lag_of({slower, slower, linear}, large, 0.5) < 1.05);
  CHECK(lag_of({slower, [&](double n) { return 2 * slower(n); }, linear}, large, 20) < 1.1);
}

TEST_CASE("one cold call at a new size does not overturn the usual order") {
  const cost cold_once = [is_cold = true](double n) mutable {
    return linear(n) * (n > 1000 && std::exchange(is_cold, false) ? 3 : 1);
  };
  const auto small_then_large = [calls = 0]() mutable { return ++calls < 300 ? 100.0 : 20'000.0; };
  CHECK(lag_of({cold_once, [](double n) { return 1.5 * linear(n); }, slow}, small_then_large,
               0.05) < 1.1);
}

TEST_CASE("winners that share a clause do not crowd out the next best") {
  const ranking& ranked = current_ranking(ec::bundle_of<learned::by_sign>().state());
  experience seen;
  contest rivals(ranked, seen, 0, 0);
  heat& at = rivals.heat_at(0, 100, ranked.usual, 0);
  for (const candidate& each : ranked.usual) {
    const double seconds = 1e-3 * static_cast<double>(each.variant->index + 1);
    rivals.add_sample(at, rivals.contender_for(*each.variant, {}).value(), 100, seconds, 1, 0);
  }
  CHECK(rivals.order_of(at, 3) == ranked.usual);
}

TEST_CASE("what has suited only small calls, or none, keeps its place on large ones") {
  const ranking& ranked = current_ranking(ec::bundle_of<learned::by_sign>().state());
  experience seen;
  contest rivals(ranked, seen, 0, 0);
  const auto measure = [&](std::size_t variant, double n) -> heat& {
    heat& at = rivals.heat_at(metric_bucket(n) / 4, n, ranked.usual, 0);
    const std::size_t who = rivals.contender_for(*ranked.usual[variant].variant, {}).value();
    rivals.add_sample(at, who, n, linear(n), 1, 0);
    return at;
  };
  measure(0, 8);
  CHECK(rivals.order_of(measure(4, 1e5), 3) == ranked.usual);
}

TEST_CASE("the model follows a power, ignores an interruption, and knows how sure it is") {
  cost_model times;
  times.add(1000, 1e-6);
  const prediction of_one = times.at(1000);
  CHECK(times.at(100'000).seconds == doctest::Approx(1e-4).epsilon(0.01).scale(0));
  for (int step = 1; step <= 20; ++step)
    times.add(1000 * std::pow(1.2, step), 1e-6 * std::pow(1.44, step));
  times.add(5000, 1e-2);
  CHECK(times.at(5000).seconds == doctest::Approx(25e-6).epsilon(0.02).scale(0));
  CHECK(times.at(1e6).seconds == doctest::Approx(1).epsilon(0.05).scale(0));
  CHECK(times.at(5000).error < of_one.error / 5);
  CHECK(times.at(1e6).error > 10 * times.at(5000).error);
}

TEST_CASE("a record takes two surprises for a change, and keeps few samples") {
  track_record record{nullptr, 0, {}, cost_model()};
  for (int i = 0; i < 1000; ++i) record.add(500, 1e-3);
  CHECK(record.times.dots().size() == track_record::memory);
  CHECK(record.add(500, 1e-2) == track_record::news::surprise);
  CHECK(record.at(500).seconds == doctest::Approx(1e-3).scale(0));
  CHECK(record.add(500, 1e-2) == track_record::news::change);
  CHECK(record.at(500).seconds == doctest::Approx(1e-2).scale(0));
}

}  // namespace
