#include <algorithm>
#include <ec/work/partition.hpp>
#include <random>

#include "tests/support/check.hpp"

using namespace ec::work;
using namespace std::chrono_literals;
using doctest::Approx;
using test::has;

namespace {

constexpr method methods[] = {method::best, method::proportional, method::anneal, method::milp};

problem random_problem(std::mt19937& random, std::size_t platforms, std::size_t tasks) {
  const auto amount = [&] {
    return random() % 8 == 0 ? 0 : std::exp(std::uniform_real_distribution(-4.0, 4.0)(random));
  };
  problem made{matrix(platforms), matrix(platforms)};
  for (std::size_t j = 0; j < tasks; ++j) {
    const std::size_t sure = random() % platforms;
    for (std::size_t i = 0; i < platforms; ++i) {
      made.work[i].push_back(i != sure && random() % 5 == 0 ? cannot : amount());
      made.setup[i].push_back(amount() / 8);
    }
  }
  return made;
}

double load_of(const matrix& work, const matrix& setup, const matrix& shares, std::size_t i) {
  double sum = 0;
  for (std::size_t j = 0; j < work[i].size(); ++j) {
    if (shares[i][j] > 0) sum += (shares[i][j] * work[i][j]) + (setup.empty() ? 0 : setup[i][j]);
  }
  return sum;
}

void check_feasible(const problem& given, const partitioning& found) {
  double makespan = 0;
  std::vector<double> sums(given.work[0].size());
  for (std::size_t i = 0; i < given.work.size(); ++i) {
    makespan = std::max(makespan, load_of(given.work, given.setup, found.allocation, i));
    REQUIRE(std::ranges::min(found.allocation[i]) >= 0);
    std::ranges::transform(sums, found.allocation[i], sums.begin(), std::plus());
  }
  for (const double sum : sums) REQUIRE(sum == Approx(1).epsilon(1e-9));
  CHECK(found.makespan == Approx(makespan).epsilon(1e-9));
  CHECK(found.lower_bound <= found.makespan);
  for (const limit& each : given.limits) {
    double total = 0;
    for (std::size_t i = 0; i < given.work.size(); ++i)
      total += load_of(each.work, each.setup, found.allocation, i);
    CHECK(total <= each.most * (1 + 1e-8));
  }
}

/// On two platforms, some optimum divides one task at most.
double optimum_on_two(const problem& given) {
  const auto& [work, setup, limits] = given;
  const std::size_t tasks = work[0].size();
  double best = cannot;
  for (unsigned sides = 0; sides < 1U << tasks; ++sides) {
    for (std::size_t divided = 0; divided <= tasks; ++divided) {
      double loads[2]{};
      for (std::size_t j = 0; j < tasks; ++j) {
        const unsigned i = (sides >> j) & 1U;
        if (j != divided) loads[i] += work[i][j] + setup[i][j];
      }
      if (divided < tasks) {
        const double a = work[0][divided];
        const double b = work[1][divided];
        for (const std::size_t i : {0U, 1U}) loads[i] += setup[i][divided];
        if (a + b == 0 || a + b + loads[0] + loads[1] == cannot) continue;
        const double share = std::clamp((loads[1] + b - loads[0]) / (a + b), 0.0, 1.0);
        loads[0] += share * a;
        loads[1] += (1 - share) * b;
      }
      best = std::min(best, std::max(loads[0], loads[1]));
    }
  }
  return best;
}

}  // namespace

TEST_CASE("no bound is above the optimum, and the MILP finds it") {
  std::mt19937 random(SEED);
  for (int round = 0; round < 40; ++round) {
    const problem given = random_problem(random, 2, 1 + (random() % 7));
    const double optimum = optimum_on_two(given);
    for (const method how : methods) {
      INFO("round ", round, ", method ", static_cast<int>(how));
      const partitioning found = partition(given, {how, how == method::milp ? 20s : 50ms});
      check_feasible(given, found);
      CHECK(found.lower_bound <= optimum * (1 + 1e-6));
      if (how == method::milp) CHECK(found.makespan <= optimum * 1.001);
    }
  }
}

TEST_CASE("every method is feasible, within limits and with no time") {
  std::mt19937 random(SEED);
  for (int round = 0; round < 30; ++round) {
    problem given = random_problem(random, 1 + (random() % 9), 1 + (random() % 30));
    if (round % 2 == 0) {
      // What the fastest platforms take when time is the metric, and a little more.
      double least = 0;
      for (std::size_t j = 0; j < given.work[0].size(); ++j) {
        double own = cannot;
        for (std::size_t i = 0; i < given.work.size(); ++i)
          own = std::min(own, given.work[i][j] + given.setup[i][j]);
        least += own;
      }
      given.limits = {{"cost", 1.1 * least, given.work, given.setup}};
    }
    for (const method how : methods) {
      INFO("round ", round, ", method ", static_cast<int>(how));
      check_feasible(given, partition(given, {how, round % 3 * 10ms}));
    }
  }
}

TEST_CASE("the simple methods are what they say") {
  const problem given{{{1, 3}, {6, 6}}};
  CHECK(partition(given, {method::best}).allocation == matrix{{1, 1}, {0, 0}});
  CHECK(partition(given, {method::proportional}).allocation[0][1] == Approx(0.75));
}

TEST_CASE("a limit trades time for cost") {
  problem given{{{10}, {10}}, {}, {{"cost", 3, {{1}, {9}}}}};
  const partitioning found = partition(given);
  CHECK(found.makespan == Approx(7.5));
  CHECK(found.totals[0] == Approx(3));
  given.limits[0].most = 0.5;
  CHECK(test::message_of<infeasible>([&] { partition(given); }) == has("at least 1 of cost"));
  // Only a division keeps both.
  given.limits = {{"a", 0.6, {{1}, {0}}}, {"b", 0.6, {{0}, {1}}}};
  CHECK(partition(given).allocation[0][0] == Approx(0.5));
}
