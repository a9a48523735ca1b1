// What a thread that runs a user's work takes from its caller, and what happens without one.
#include <spawn.h>

#include <cfenv>
#include <csignal>
#include <ec/resources.hpp>
#include <ec/scheduler.hpp>
#include <ec/setting.hpp>
#include <fstream>
#include <latch>
#include <thread>

#include "tests/guest/no_threads.hpp"
#include "tests/resources/holding.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"
#include "tests/support/threads.hpp"

namespace {

using test::has;

/// Calls `body` on a worker.
void on_worker(const std::function<void()>& body) {
  bool has_run = false;
  hold::cores(2, 2, [&](ec::context& ctx) {
    ctx.run_on_all([&](ec::team& member) {
      if (member.rank() == 1) body(), has_run = true;
    });
  });
  REQUIRE(has_run);
}

ec::future<void> submit(ec::scheduler& tasks, const hold::body& body) {
  return tasks.submit(ec::bundle_of<hold::anyway>().bind(hold::body(body)));
}

float third() {
  volatile float one = 1;
  return one / 3;
}

TEST_CASE("workers and tasks round as each caller does, whatever an earlier one has left") {
  ec::scheduler tasks({.workers = 1});
  for (const int mode : {FE_UPWARD, FE_TONEAREST, FE_DOWNWARD, FE_TONEAREST}) {
    std::fesetround(mode);
    const auto check = [&, expected = third()] {
      CHECK(std::fegetround() == mode);
      CHECK(third() == expected);
      std::fesetround(FE_TOWARDZERO);
    };
    on_worker(check);
    submit(tasks, [&](ec::context&) { check(); }).wait();
  }
}

TEST_CASE("the floating-point flags that a worker raises reach its caller, and no later one") {
  constexpr int exceptional = FE_ALL_EXCEPT & ~FE_INEXACT;
  volatile float number = 1e30F;
  for (int round = 0; round < 2; ++round) {
    std::feclearexcept(FE_ALL_EXCEPT);
    on_worker([&] { number = number * 1e30F; });
    CHECK(std::fetestexcept(exceptional) == FE_OVERFLOW);
    std::feclearexcept(FE_ALL_EXCEPT);
    on_worker([&] { number = 1e30F; });
    CHECK(std::fetestexcept(exceptional) == 0);
  }
}

TEST_CASE("a worker has its caller's signal mask only while it runs a body") {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, SIGUSR1);
  const auto of_child = [] {
    std::string mask;
    on_worker([&] { mask = test::run({"grep", "SigBlk", "/proc/self/status"}).out; });
    return mask;
  };
  CHECK(of_child() == has("0000000000000000"));
  pthread_sigmask(SIG_BLOCK, &one, nullptr);
  // A worker that did not block it would take it, and end the process.
  kill(getpid(), SIGUSR1);
  CHECK(of_child() == has("0000000000000200"));
  CHECK(sigwaitinfo(&one, nullptr) == SIGUSR1);
  pthread_sigmask(SIG_UNBLOCK, &one, nullptr);
}

TEST_CASE("cancelling a caller, or a worker, ends the region and frees the cores") {
  const std::size_t before = hold::free_cores();
  const auto cancel_self = [] {
    pthread_cancel(pthread_self());
    pthread_testcancel();
  };
  std::atomic<bool> has_helper_ended{false};
  bool has_returned = false;
  std::thread([&] {
    hold::cores(2, 2, [&](ec::context& ctx) {
      ctx.split(cancel_self, [&] { usleep(20'000), has_helper_ended = true; });
    });
    has_returned = true;
  }).join();
  CHECK(has_helper_ended);
  CHECK_FALSE(has_returned);
  CHECK(test::message_of<ec::error>([&] { on_worker(cancel_self); }) == has("was cancelled"));
  on_worker([] {});
  CHECK(hold::free_cores() == before);

  const auto call =
      ec::bundle_of<hold::cores>().bind(1U, 1U, hold::body([&](auto&) { cancel_self(); }));
  std::thread([&] { call.run(); }).join();
  CHECK(call.exception() != nullptr);
}

TEST_CASE("with no thread to be had, regions and tasks run on the caller's") {
  CHECK(test::holds_in_child([] {
    test::let_threads_start(false);
    int runs = 0;
    ec::scheduler tasks;
    const hold::body count = [&](ec::context&) { ++runs; };
    const auto first = submit(tasks, [&](ec::context&) { submit(tasks, count); });
    tasks.submit(ec::bundle_of<hold::anyway>().bind(count), {first}).wait();
    tasks.wait();
    return runs == 2 && hold::sum_range(0, 100, [] {}) == 4950;
  }));
}

TEST_CASE("a forked child can use its parent's scheduler, but not wait for its parent's tasks") {
  ec::scheduler tasks({.workers = 1});
  std::latch has_forked(1);
  const auto running = submit(tasks, [&](ec::context&) { has_forked.wait(); });
  const auto queued = submit(tasks, [](ec::context&) {});
  CHECK(test::holds_in_child([&] {
    tasks.wait();
    return submit(tasks, [](ec::context&) {}).exception() == nullptr &&
           test::message_of<ec::error>([&] { queued.wait(); }) == has("before fork()");
  }));
  has_forked.count_down();
  CHECK((running.exception() == nullptr && queued.exception() == nullptr));
}

TEST_CASE("questions make nothing busy") {
  ec::define_resource("asked", 1);
  const hold::body nothing = [](ec::context&) {};
  const std::size_t cores = hold::free_cores();
  const std::jthread asking([&](const std::stop_token& end) {
    while (!end.stop_requested()) {
      (void)ec::bundle_of<hold::counted>().explain("asked", 1, nothing);
      (void)ec::bundle_of<hold::counted>().select("asked", 1, nothing);
      (void)ec::bundle_of<hold::cores>().applicable(1, ec::all, nothing);
    }
  });
  int missed = 0;
  for (int i = 0; i < 20'000; ++i)
    missed += hold::counted("asked", 1, nothing) && hold::cores(cores, cores, nothing) ? 0 : 1;
  CHECK(missed == 0);
  CHECK(ec::bundle_of<hold::both>().select("asked", "asked", 1, nothing).name() == "both_missed");
}

TEST_CASE("of two calls that race for the last units, one wins") {
  ec::define_resource("left", 1);
  ec::define_resource("right", 1);
  constexpr int rounds = 20'000;
  std::array<std::vector<bool>, 2> has_won;
  std::atomic<int> arrived{0};
  const auto race = [&](std::size_t own, const char* first, const char* second) {
    for (int round = 0; round < rounds; ++round) {
      for (++arrived; arrived < 2 * (round + 1);) std::this_thread::yield();
      has_won.at(own).push_back(hold::both(first, second, 1, [](ec::context&) {}));
    }
  };
  std::thread other(race, 1, "right", "left");
  race(0, "left", "right");
  other.join();
  int lost = 0;
  for (std::size_t round = 0; round < rounds; ++round)
    lost += has_won[0][round] || has_won[1][round] ? 0 : 1;
  CHECK(lost == 0);
}

TEST_CASE("a setting's old values are freed, but not under a reader") {
  const auto resident_pages = [] {
    long size = 0;
    long resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident;
  };
  ec::set("counter", std::string(100, 'x'));
  const std::string_view kept = ec::setting("counter");
  // A sanitizer keeps what has been freed.
  const bool measures = std::getenv("SANITIZED") == nullptr;
  const long before = resident_pages();
  const std::string padding(measures ? 4096 : 20, '.');
  for (int i = measures ? 20'000 : 2000; i >= 0; --i)
    ec::set("counter", std::to_string(i) + padding);
  CHECK(kept == std::string(100, 'x'));
  CHECK(ec::setting("counter") == "0" + padding);
  if (measures) CHECK(resident_pages() - before < 5000);
}

}  // namespace
