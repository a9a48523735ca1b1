// A cluster of platforms in this process.
#include <atomic>
#include <mutex>
#include <set>

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"
#include "tests/work/leasing.hpp"
#include "tests/work/ranges.hpp"

using namespace ec::work;
using doctest::Approx;
using test::has;
using test::range;

namespace {

using team = cluster<int, range>;
const std::vector<platform> unequal{{"one", {{"cores", 1}}}, {"two", {{"cores", 2}}}};

bool is_on_two() { return test::cores_in_reach() == 2; }

/// Sets the models to the workload's true ones, so that no test depends on how well it was timed.
void idealise(team& both, const std::vector<job<int>>& jobs) {
  both.trade_off(jobs, {.bounds = {1}, .measures = false});
  for (auto& [key, task] : both.models()) {
    for (auto& [name, on] : task.platforms) {
      on.latency = {1e-5, 0};
      on.benchmarked = 10'000;
      for (auto& [metric, line] : on.metrics) line = {name.ends_with("two") ? 9.0 : 1.0, 0};
    }
  }
}

}  // namespace

TEST_CASE("each unit runs once, within a platform's resources, and is merged in order") {
  std::mutex mutex;
  std::set<std::size_t> cores_seen;
  team both(test::ranges([&](int, std::uint64_t) {
              const std::scoped_lock lock(mutex);
              cores_seen.insert(test::cores_in_reach());
            }),
            {}, unequal);
  CHECK(!both.serve());
  const std::vector<job<int>> jobs{{"a", 1, 0, 9001}, {"b", 2, 0, 1}, {"c", 3, 0.02}};
  std::set<std::string> stages;
  const auto done =
      both.run(jobs, {.on_progress = [&](const progress& p) { stages.emplace(p.stage); }});
  // 2,500 units reach the accuracy: with the margin, and rounded, they are 2,688.
  CHECK(done.results == std::vector<range>{{0, 9001, true}, {0, 1, true}, {0, 2688, true}});
  CHECK(cores_seen == std::set<std::size_t>{1, 2});
  CHECK(stages == std::set<std::string>{"benchmarking", "running", "sampling"});
  CHECK(done.jobs[0].units == 9001);
  CHECK(done.seconds.measured > 0.04);

  SUBCASE("known models need no benchmark, and give the same units") {
    idealise(both, jobs);
    const models before = both.models();
    const auto again = both.run(jobs);
    CHECK(both.models() == before);
    CHECK(again.results == done.results);
    CHECK(again.seconds.predicted == Approx(0.05845).epsilon(0.001));
  }
  SUBCASE("a model that promises too much is made up for") {
    for (auto& [key, task] : both.models()) task.accuracy = {0.1};
    CHECK(both.run({jobs[2]}).results[0].count >= 2500);
  }
}

TEST_CASE("a share that fails is redone elsewhere") {
  std::atomic<bool> fails = false;
  team both(test::ranges([&](int task, std::uint64_t) {
              if (task == 3 || (fails && is_on_two())) throw std::runtime_error("on fire");
            }),
            {}, unequal);
  const std::vector<job<int>> jobs{{"a", 1, 0, 5000}};
  idealise(both, jobs);
  fails = true;
  std::string said;
  CHECK(both.run(jobs, {.on_failure = [&](const std::string& what) { said += what; }}).results[0] ==
        range{0, 5000, true});
  CHECK(said == has("job 'a' failed on "));
  CHECK(said == has("/two: on fire"));
  CHECK(test::message_of<std::runtime_error>([&] { both.run({{"b", 3, 0, 1}}); }) ==
        has("job 'b' has failed on every platform"));
}

TEST_CASE("a platform that has become slow gives up the rest of its shares") {
  std::atomic<int> stalls = 0;
  std::atomic<bool> is_slow = false;
  team both(test::ranges([&](int, std::uint64_t) {
              if (!is_slow || !is_on_two()) return;
              ++stalls;
              std::this_thread::sleep_for(std::chrono::milliseconds(600));
            }),
            {}, unequal);
  const std::vector<job<int>> jobs(12, {"same", 1, 0, 500});
  idealise(both, jobs);
  is_slow = true;
  CHECK(both.run(jobs).results == std::vector(12, range{0, 500, true}));
  // It had six jobs. Its new model may still earn it a sliver.
  CHECK((stalls >= 1 && stalls <= 3));
}

TEST_CASE("a run resumes from its checkpoint, whatever has happened to the last line") {
  const test::scratch directory;
  const run_options options{.checkpoint = directory.path() / "run"};
  std::atomic<bool> fails = false;
  team both(test::ranges([&](int, std::uint64_t first) {
              if (fails && first >= 2048) throw std::runtime_error("no more");
            }),
            {}, unequal);
  const std::vector<job<int>> jobs{{"a", 1, 0, 5000}};
  idealise(both, jobs);
  fails = true;
  CHECK_THROWS_AS(both.run(jobs, options), std::runtime_error);
  fails = false;
  const std::string saved = directory.read("run");
  directory.write("run", saved + saved.substr(saved.find('\n') + 1, 30));
  const auto done = both.run(jobs, options);
  CHECK(done.results[0] == range{0, 5000, true});
  CHECK((done.resumed > 0 && done.resumed <= 2048));
  CHECK(both.run(jobs, options).resumed == 5000);
  CHECK(both.run({{"a", 2, 0, 5000}}, options).resumed == 0);

  directory.write("run", "my thesis");
  CHECK(test::message_of<std::runtime_error>([&] { both.run(jobs, options); }) ==
        has("it starts with 'my thesis'"));
  CHECK(directory.read("run") == "my thesis");
}

TEST_CASE("metrics are fitted and bounded") {
  // Each platform counts its own calls.
  std::vector<platform> metered = unequal;
  for (platform& each : metered)
    each.meters["cost <$>"] = [count = 0.0]() mutable { return ++count; };
  team both(test::ranges(), {}, metered);
  const std::vector<job<int>> jobs{{"a", 1, 0, 4000}};
  both.run(jobs);
  CHECK(both.models().begin()->second.platforms.begin()->second.metrics["cost <$>"](1e4) ==
        Approx(1));

  idealise(both, jobs);
  const auto done = both.run(jobs, {.limits = {{"cost <$>", 12'000}}});
  CHECK(done.metrics.at("cost <$>").predicted == Approx(12'000).epsilon(0.001));
  // Calls of 1, 1 and 2 units, and then of 4.
  CHECK(done.metrics.at("cost <$>").measured == 3 + 999);
  CHECK_THROWS_AS(both.run(jobs, {.limits = {{"cost <$>", 3999}}}), infeasible);
  CHECK_THROWS_AS(both.run(jobs, {.limits = {{"joules", 1}}}), std::invalid_argument);

  const curve found = both.trade_off(jobs, {.metric = "cost <$>"});
  REQUIRE(found.points.size() == 5);
  CHECK(found.points[0].bound == Approx(4000));
  CHECK(found.points[0].predicted_seconds / 0.04 == Approx(1).epsilon(0.01));
  CHECK(found.points[4].predicted_seconds / 0.02 == Approx(1).epsilon(0.01));
  CHECK(found.points[0].measured_seconds >= 0.04);
  CHECK(as_table(found) == has("40 ms"));
  CHECK(as_svg(found) == has("cost &#60;$&#62;"));
}

TEST_CASE("half the error costs four times the time") {
  team both(test::ranges(), {}, unequal);
  const std::vector<job<int>> jobs{{"a", 1, 1 / 128.0}};
  idealise(both, jobs);
  const auto points = both.trade_off(jobs, {.bounds = {2.001, 1.001}}).points;
  CHECK(points[1].predicted_seconds / points[0].predicted_seconds == Approx(4).epsilon(0.01));
  CHECK(*points[0].measured_value == Approx(2));
}

TEST_CASE("mistakes are named") {
  const auto error_of = [](const std::vector<platform>& platforms, const job<int>& only) {
    return test::message_of<std::invalid_argument>(
        [&] { team(test::ranges(), {}, platforms).run({only}); });
  };
  CHECK(error_of(unequal, {"a", 1}) == has("job 'a' needs either"));
  CHECK(error_of(unequal, {"a", 1, 1e-9}) == has("units for its accuracy, and the most is 2^44"));
  CHECK(error_of({}, {}) == has("needs a platform"));
  CHECK(error_of({unequal[0], unequal[0]}, {}) == has("two platforms are named"));
  CHECK(error_of({{"x", {"corse"}}}, {}) == has("corse"));
}
