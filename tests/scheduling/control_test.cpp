// Priorities, cancelling, continuations, tasks within tasks, the bound on them, and their cores.
#include <ec/resources.hpp>
#include <ec/scheduler.hpp>
#include <fstream>
#include <latch>
#include <thread>

#include "tests/scheduling/calls.hpp"
#include "tests/scheduling/flows.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace flows;
using namespace std::chrono_literals;
using ec::bundle_of;

auto doing(action what) { return bundle_of<calls::perform>().bind(std::move(what)); }
auto writes(int& value, action then) { return bundle_of<writing>().bind(value, std::move(then)); }
auto wide(std::size_t least, action each) {
  return bundle_of<on_cores>().bind(least, std::move(each));
}
auto leasing(calls::body work) { return bundle_of<calls::only_leasing>().bind(std::move(work)); }

/// Keeps a worker busy, from when it is made until it is opened.
struct gate {
  explicit gate(ec::scheduler& tasks)
      : task(tasks.submit(writes(value, [this] { started.count_down(), opened.wait(); }))) {
    started.wait();
  }
  void open() { opened.count_down(), task.wait(); }

  int value = 0;
  std::latch started{1};
  std::latch opened{1};
  ec::task task;
};

TEST_CASE("the highest priority goes first, and equals in order, whether or not they are brief") {
  ec::scheduler tasks({.workers = 1});
  for (int round = 0; round < 2; ++round) {
    gate held(tasks);
    std::string order;
    char name = 'a';
    for (const int priority : {0, -1, 2, 0, 1, 2})
      tasks.submit(doing([&, own = name++] { order += own; }), {.priority = priority});
    held.open();
    tasks.wait();
    CHECK(order == "cfeadb");
  }
}

TEST_CASE("a cancelled task does not run, fails what needs it, and keeps the rest in order") {
  ec::scheduler tasks;
  gate held(tasks);
  int runs = 0;
  const auto victim = tasks.submit(writes(held.value, [&] { ++runs; }));
  const auto needing = tasks.submit(doing([&] { ++runs; }), {victim});
  CHECK_FALSE(held.task.cancel());
  CHECK(victim.cancel());
  CHECK_FALSE(victim.cancel());
  CHECK_THROWS_AS(victim.get(), ec::cancelled);
  const auto later = tasks.submit(writes(held.value, [&] { runs += 10; }));
  std::this_thread::sleep_for(20ms);
  CHECK_FALSE(later.done());
  held.open();
  CHECK_THROWS_AS(needing.get(), ec::dependency_failed);
  later.get();
  CHECK(runs == 10);
}

TEST_CASE("cancelling ends tasks that wait for a resource, one or all") {
  ec::define_resource("slow_unit", 0);
  ec::define_resource("fast_unit", 1);
  const auto outsider = leasing({});
  const auto held = outsider.reserve(outsider.options().at(0));
  ec::scheduler tasks;
  for (const bool all : {false, true}) {
    const auto parked = tasks.submit(leasing({}));
    std::this_thread::sleep_for(20ms);
    all ? tasks.cancel() : void(parked.cancel());
    tasks.wait();
    CHECK_THROWS_AS(parked.get(), ec::cancelled);
  }
  CHECK(tasks.submit(doing([] {})).exception() == nullptr);
}

TEST_CASE("a continuation gets the result, or the future however it ended") {
  ec::scheduler tasks;
  const auto name = tasks.submit(bundle_of<calls::steered>().bind(10));
  const auto length = tasks.then(name, [](const std::string& text) { return text.size(); });
  CHECK(tasks.then(length, [](auto size) { return std::make_unique<std::size_t>(size); })
            .get()
            .operator*() == 3);
  const auto failed = tasks.submit(doing([] { throw std::range_error("far"); }));
  CHECK_THROWS_AS(tasks.then(failed, [] {}).get(), ec::dependency_failed);
  CHECK(
      tasks.then(failed, [](const ec::future<void>& ended) { return ended.exception() != nullptr; })
          .get());
}

void fibonacci(ec::scheduler& tasks, int n, int& result) {
  if (n < 2) return void(result = n);
  int a = 0;
  int b = 0;
  const auto first = tasks.submit(writes(a, [&] { fibonacci(tasks, n - 1, a); }));
  tasks.submit(writes(b, [&] { fibonacci(tasks, n - 2, b); }));
  first.get();
  tasks.wait();
  result = a + b;
}

TEST_CASE("a task can wait for its own tasks, to any depth, and for any other") {
  for (const std::size_t workers : {1U, 4U}) {
    ec::scheduler tasks({.workers = workers});
    int result = 0;
    tasks.submit(writes(result, [&] { fibonacci(tasks, 15, result); })).get();
    CHECK(result == 610);

    gate held(tasks);
    const auto other = tasks.submit(doing([&] { result = 1; }), {held.task}, {.priority = -1});
    const auto waiting = tasks.submit(doing([&] { other.get(), ++result; }));
    held.open();
    waiting.get();
    CHECK(result == 2);
  }
}

TEST_CASE("a task's tasks can have what it has leased, while it waits for them") {
  ec::define_resource("slow_unit", 0);
  ec::define_resource("fast_unit", 1);
  ec::scheduler tasks;
  std::atomic<int> runs = 0;
  tasks
      .submit(leasing([&](const std::string& /*name*/) {
        const auto child = tasks.submit(leasing([&](const std::string& /*name*/) { ++runs; }));
        std::this_thread::sleep_for(10ms);
        child.get();
      }))
      .get();
  const action waits_for_one = [&] { tasks.submit(doing([&] { ++runs; })).get(); };
  tasks.submit(wide(4, waits_for_one)).get();
  on_cores(4, waits_for_one);
  tasks.submit(doing([&] { tasks.submit(wide(4, [&] { ++runs; })).get(); })).get();
  CHECK(runs == 13);
}

TEST_CASE("what depends on a task's data waits for the tasks that it has submitted") {
  ec::scheduler tasks;
  int value = 0;
  std::function<void()> step = [&] {
    if (++value % 100 == 0) std::this_thread::sleep_for(5ms);
    if (value < 300) tasks.submit(writes(value, step));
  };
  tasks.submit(writes(value, step));
  tasks.submit(writes(value, [&] { value *= 2; })).get();
  CHECK(value == 600);
  tasks.submit(
      writes(value, [&] { tasks.submit(writes(value, [] { throw std::range_error("far"); })); }));
  CHECK_THROWS_AS(tasks.submit(writes(value, [] {})).get(), ec::dependency_failed);
}

TEST_CASE("submitting waits while too many are pending, in a task too") {
  ec::scheduler tasks({.workers = 2, .most_pending = 8});
  std::atomic<int> ended = 0;
  int most = 0;
  int value = 0;
  const action flood = [&] {
    for (int submitted = ended + 1, left = 200; left != 0; ++submitted, --left) {
      tasks.submit(writes(value, [&] { std::this_thread::sleep_for(100us), ++ended; }));
      most = std::max(most, submitted - ended);
    }
    tasks.wait();
  };
  flood();
  tasks.submit(doing(flood)).get();
  CHECK(most <= 8);
}

TEST_CASE("many tasks take no more memory than few" *
          doctest::skip(std::getenv("SANITIZED") != nullptr)) {
  const auto resident_pages = [] {
    long size = 0;
    long resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident;
  };
  ec::scheduler tasks;
  std::vector<number> cells(500'000, 1);
  long before = 0;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    if (i == cells.size() / 5) before = resident_pages();
    tasks.submit(bundle_of<add>().bind(std::span(&cells[i - 1], 1), cells[i]));
  }
  tasks.wait();
  CHECK(cells.back() == cells.size());
  CHECK(resident_pages() - before < 2500);
}

TEST_CASE("tasks and threaded variants together use no more threads than there are cores") {
  std::atomic<int> busy = 0;
  std::atomic<int> peak = 0;
  const action work = [&] {
    const int count = ++busy;
    for (int seen = peak; seen < count && !peak.compare_exchange_weak(seen, count);) continue;
    std::this_thread::sleep_for(2ms);
    --busy;
  };
  ec::scheduler tasks;
  ec::scheduler others;
  for (int i = 0; i < 30; ++i) {
    (i % 2 == 0 ? tasks : others).submit(doing(work));
    if (i % 3 == 0) tasks.submit(wide(i % 2 == 0 ? 1 : 4, work));
    if (i % 5 == 0) others.submit(doing([&] { on_cores(1, work); }));
  }
  tasks.wait();
  others.wait();
  CHECK(peak == 4);
  // They are all free again, at once.
  for (int i = 0; i < 200; ++i) tasks.submit(doing([] {})).get(), on_cores(4, [] {});
}

}  // namespace
