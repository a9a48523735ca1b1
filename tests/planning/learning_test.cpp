// Learning from real calls. A test waits for what should happen, and asserts nothing of how soon.
#include <sys/wait.h>
#include <unistd.h>

#include <ec/strategy.hpp>
#include <thread>

#include "base/clock.hpp"
#include "dispatch/registry.hpp"
#include "tests/planning/learned.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace learned;
using test::has;

/// Whether 100 calls in a row come to give `wanted`.
template <class Call>
bool comes_to(char wanted, const Call& call) {
  int in_a_row = 0;
  for (const double end = ec::detail::now() + 30; in_a_row < 100 && ec::detail::now() < end;)
    in_a_row = call() == wanted ? in_a_row + 1 : 0;
  return in_a_row == 100;
}

bool size_comes_to(char wanted, int n) {
  return comes_to(wanted, [n] { return by_size(n); });
}

TEST_CASE("each size finds its winner, by calls that each run one variant whose clauses hold") {
  long calls = -runs;
  std::string seen;
  for (int round = 0; round < 100; ++round) {
    for (const int n : {6, 7, 1000}) seen += by_size(n), --calls;
  }
  CHECK(calls + runs == 0);
  CHECK(seen.find_first_of("!d") == std::string::npos);
  CHECK(size_comes_to('a', 6));
  CHECK(size_comes_to('b', 1000));

  const auto& bundle = ec::bundle_of<by_size>();
  CHECK(bundle.select(1000).name() == "size_b");
  CHECK(bundle.explain(1000).str() == has("selected: learned at "));
  CHECK(bundle.estimate(bundle.find("size_a"), 1000).value().count() > 50e-6);
}

TEST_CASE("it follows a change, on one ranking, and leaves other bundles alone") {
  REQUIRE(size_comes_to('b', 1000));
  simulated(1);
  const auto& own = ec::bundle_of<by_size>().state();
  const std::size_t rankings = own.rankings.size();
  for (const char winner : {'a', 'b', 'a', 'b'}) {
    is_flipped = winner == 'a';
    CHECK(size_comes_to(winner, 1000));
  }
  CHECK(own.rankings.size() == rankings);
  CHECK(ec::bundle_of<simulated>().state().current != nullptr);
}

TEST_CASE("each key has its own winner, and those past the limit the usual order") {
  for (const double key : {1.0, 2.0, 1001.0, -3.0, 0.5})
    CHECK(comes_to(static_cast<int>(key) % 2 == 0 ? 'a' : 'b', [&] { return by_key(10, key); }));
  CHECK(by_key(-1, 2) != 0);
  for (int key = 100; key < 140; ++key) by_key(10, key);
  std::string seen;
  for (int i = 0; i < 100; ++i) seen += by_key(10, 141);
  CHECK(seen == std::string(100, 'a'));
}

TEST_CASE("a strategy has its way") {
  const ec::strategy_scope steer(ec::bundle_of<by_size>(), [](int /*n*/) { return "size_a"; });
  std::string seen;
  for (int i = 0; i < 200; ++i) seen += by_size(5000);
  CHECK(seen == std::string(200, 'a'));
}

TEST_CASE("declining or throwing quickly is no win") {
  CHECK(comes_to('z', [] { return unreliable(1, false); }));
  CHECK(comes_to('z', [] {
    try {
      return unreliable(1000, true);
    } catch (const std::runtime_error&) {
      return '!';
    }
  }));
  CHECK(ec::bundle_of<unreliable>().select(1000, true).name() == "unreliable_z");
}

TEST_CASE("threads learn together, while a setting changes") {
  std::atomic<int> found = 0;
  {
    std::vector<std::jthread> threads;
    for (int i = 0; i < 4; ++i)
      threads.emplace_back([&, i] { found += size_comes_to('b', 100'000 << (i / 2)) ? 1 : 0; });
    for (int i = 0; i < 50; ++i) {
      ec::set("d", i % 2 == 0 ? "on" : "");
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }
  CHECK(found == 4);
}

#ifndef __SANITIZE_THREAD__  // It allows no thread in such a child.
TEST_CASE("a forked child goes on learning") {
  REQUIRE(size_comes_to('b', 1000));
  for (int i = 0; i < 1000; ++i) by_size(1000);
  const pid_t child = fork();
  if (child == 0) {
    is_flipped = true;
    _exit(size_comes_to('a', 1000) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}
#endif

}  // namespace
