// However a cluster's work comes to be divided, each unit counts once and the result is the same.
#include <atomic>
#include <future>
#include <random>

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"
#include "tests/work/leasing.hpp"
#include "tests/work/ranges.hpp"

using namespace ec::work;
using test::has;
using test::range;

namespace {

std::vector<platform> some_platforms(int count) {
  std::vector<platform> all;
  for (int n = 1; n <= count; ++n)
    all.push_back({std::to_string(n), {{"cores", n == 2 ? 2U : 1U}}});
  return all;
}

bool is_on_second() { return test::cores_in_reach() == 2; }

struct moments {
  double count;
  double sum;
  double squares;

  bool operator==(const moments&) const = default;
};

/// Its sums round at every step. Calls take times that have nothing to do with their units, and the
/// one that brings `calls_left` to zero fails, as do all after it.
workload<int, moments> noisy(std::atomic<int>& calls_left) {
  const auto run = [&](int task, std::uint64_t first, std::uint64_t count) {
    if (--calls_left <= 0) throw std::runtime_error("killed");
    thread_local std::minstd_rand random(std::random_device{}());
    if (random() % 8 == 0) std::this_thread::sleep_for(std::chrono::microseconds(random() % 2000));
    moments made{static_cast<double>(count), 0, 0};
    for (std::uint64_t unit = first; unit < first + count; ++unit) {
      const double value = std::sin(static_cast<double>(unit) + (1.0 / task));
      made.sum += value;
      made.squares += value * value;
    }
    return made;
  };
  const auto merge = [](const moments& a, const moments& b) {
    return moments{a.count + b.count, a.sum + b.sum, a.squares + b.squares};
  };
  return {"noisy", run, merge, [](const moments& of) { return std::sqrt(of.squares) / of.count; }};
}

}  // namespace

TEST_CASE("benchmarks are work: no unit runs twice") {
  for (const int platforms : {1, 3}) {
    std::atomic<std::uint64_t> ran = 0;
    workload<int, range> kind = test::ranges();
    kind.run = [&, plain = kind.run](int task, std::uint64_t first, std::uint64_t count) {
      ran += count;
      return plain(task, first, count);
    };
    std::vector<job<int>> jobs{{"long", 0, 0, 10'000}, {"accurate", 0, 0.02}};
    for (int n = 1; n <= 10; ++n) jobs.push_back({"short", n, 0, 1});
    const auto done = cluster(kind, {}, some_platforms(platforms)).run(jobs);

    std::uint64_t wanted = 0;
    double busiest = 0;
    for (const range& each : done.results) wanted += each.is_whole ? each.count : 0;
    for (const auto& [name, used] : done.platforms)
      busiest = std::max(busiest, used.seconds.measured);
    CHECK(ran == wanted);
    CHECK(wanted == 10'000 + 2688 + 10);
    // They are in the reported time, too.
    CHECK(busiest >= 1e-5 * static_cast<double>(wanted) / platforms);
    CHECK(done.seconds.measured >= busiest);
  }
}

TEST_CASE(
    "the bits of a result depend on neither the platforms, nor the models, nor a resumption") {
  std::mt19937 random(SEED);
  std::atomic<int> calls_left = INT_MAX;
  const std::vector<job<int>> jobs{
      {"a", 1, 0, 1 + (random() % 3'000'000)}, {"b", 2, 0, 1 + (random() % 1000)}, {"c", 3, 0.002}};
  cluster alone(noisy(calls_left), {}, some_platforms(1));
  const std::vector<moments> expected = alone.run(jobs).results;
  const int calls = INT_MAX - calls_left;
  CHECK(alone.run(jobs).results == expected);
  CHECK(alone.run({jobs[2]}).results[0] == expected[2]);

  for (const int platforms : {2, 3, 4}) {
    const test::scratch directory;
    const run_options options{.checkpoint = directory.path() / "run"};
    calls_left = 2 + static_cast<int>(random() % static_cast<unsigned>(calls - 2));
    CHECK_THROWS_AS(cluster(noisy(calls_left), {}, some_platforms(platforms)).run(jobs, options),
                    std::runtime_error);
    calls_left = INT_MAX;
    cluster several(noisy(calls_left), {}, some_platforms(6 - platforms));
    CHECK(several.run(jobs, options).results == expected);
    CHECK(several.run(jobs).results == expected);
  }
}

TEST_CASE("a platform that runs dry takes work from one whose units are dearer") {
  std::array<std::atomic<int>, 2> dear_calls{};
  cluster both(test::ranges([&](int, std::uint64_t first) {
                 if (first < 10'000) return;
                 ++dear_calls[is_on_second() ? 1 : 0];
                 std::this_thread::sleep_for(std::chrono::milliseconds(4));
               }),
               {}, some_platforms(2));
  CHECK(both.run({{"uneven", 1, 0, 20'000}}).results[0] == range{0, 20'000, true});
  CHECK(4 * std::min(dear_calls[0], dear_calls[1]) > std::max(dear_calls[0], dear_calls[1]));
}

TEST_CASE("a share that hangs is run elsewhere") {
  for (const int hangs_at : {1, 30}) {
    std::promise<void> release;
    std::atomic<int> calls = 0;
    cluster both(test::ranges([&, released = release.get_future().share()](int, std::uint64_t) {
                   if (is_on_second() && ++calls == hangs_at) released.wait();
                 }),
                 {}, some_platforms(2));
    const std::vector<job<int>> jobs{{"a", 1, 0, 20'000}, {"b", 2, 0, 5}};
    const std::vector<range> whole{{0, 20'000, true}, {0, 5, true}};
    CHECK(both.run(jobs).results == whole);
    CHECK(calls == hangs_at);
    // The next run neither waits for it, nor takes its late result.
    CHECK(both.run(jobs).results == whole);
    release.set_value();
    CHECK(both.run(jobs).results == whole);
  }
}

TEST_CASE("a checkpoint of version 1 is used whole") {
  const test::scratch directory;
  directory.write("run", test::read(test::given("CHECKPOINT_1")));
  std::atomic<int> calls = 0;
  cluster both(test::ranges([&](int, std::uint64_t) { ++calls; }), {}, some_platforms(2));
  const run_options options{.checkpoint = directory.path() / "run"};
  const auto done = both.run({{"a", 1, 0, 250'001}, {"c", 3, 0.005}}, options);
  CHECK(done.results == std::vector<range>{{0, 250'001, true}, {0, 43'008, true}});
  CHECK(done.resumed == 250'001 + 43'008);
  CHECK(calls == 0);
  const auto longer = both.run({{"a", 1, 0, 252'000}}, options);
  CHECK(longer.results[0] == range{0, 252'000, true});
  CHECK(longer.resumed == 250'001);
}

TEST_CASE("a checkpoint that cannot be used stops only a run that needs it") {
  cluster one(test::ranges(), {}, some_platforms(1));
  const test::scratch directory;
  const std::vector<job<int>> jobs{{"a", 1, 0, 100}};
  run_options options{.checkpoint = directory.path() / "absent" / "run"};
  CHECK(test::message_of<std::runtime_error>([&] { one.run(jobs, options); }) ==
        has("cannot be the checkpoint"));
  std::string said;
  options.needs_checkpoint = false;
  options.on_failure = [&](const std::string& what) { said += what; };
  CHECK(one.run(jobs, options).results[0] == range{0, 100, true});
  CHECK(said == has("going on without one"));
}
