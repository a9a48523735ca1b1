#include <ec/resources.hpp>
#include <ec/scheduler.hpp>
#include <latch>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "examples/scheduling/critical_path.hpp"
#include "planning/runtime/experience.hpp"
#include "planning/runtime/loaded.hpp"
#include "tests/scheduling/calls.hpp"
#include "tests/support/check.hpp"
#include "tests/support/locale.hpp"
#include "tests/support/process.hpp"
#include "tests/support/widgets.hpp"

namespace {

using namespace calls;
using namespace std::chrono_literals;
using test::has;

const body idle = [](const std::string& /*variant*/) {};

ec::bound<void> action(std::function<void()> what) {
  return ec::bundle_of<perform>().bind(std::move(what));
}
ec::bound<std::string> leasing(body work) {
  return ec::bundle_of<only_leasing>().bind(std::move(work));
}

void define_units(std::size_t slow, std::size_t fast) {
  ec::define_resource("slow_unit", slow);
  ec::define_resource("fast_unit", fast);
}

/// Each variant takes a constant time, on each of these.
void give_plan(const ec::any_bundle& bundle,
               const std::multimap<std::string,
                                   std::pair<ec::detail::planning::resource_set, double>>& times) {
  const ec::detail::bundle_record& record = *bundle.state().record;
  ec::detail::planning::bundle_entry entry{record.id, record.planning->axes};
  for (const ec::detail::variant_record& each : record.variants) {
    entry.variants.push_back({each.qualified_name, each.source.code});
    for (auto [at, end] = times.equal_range(each.name); at != end; ++at) {
      entry.variants.back().profiles.push_back(
          {.resources = at->second.first, .points = {{0, at->second.second}}});
    }
  }
  // Or what other tests have timed would count for more.
  using ec::detail::planning::experience;
  experience::access(experience::of(bundle.state()), true)->records.clear();
  install_plan(bundle.state(), entry);
}

TEST_CASE("each task of a random graph runs once, after those that it depends on") {
  constexpr std::size_t count = 3000;
  std::vector<int> runs(count);
  std::atomic<int> too_early = 0;
  std::vector<ec::task> tasks;
  std::mt19937 random(1);
  ec::scheduler scheduler;
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<std::size_t> earlier(i == 0 ? 0 : random() % 4);
    std::vector<ec::task> after;
    for (std::size_t& each : earlier)
      after.push_back(tasks[each = i - 1 - (random() % std::min<std::size_t>(i, 20))]);
    tasks.push_back(scheduler.submit(action([&, i, earlier] {
                                       for (const std::size_t each : earlier)
                                         too_early += runs[each] != 1;
                                       ++runs[i];
                                     }),
                                     after));
  }
  scheduler.wait();
  CHECK(too_early == 0);
  CHECK(std::ranges::count(runs, 1) == count);
}

TEST_CASE("independent tasks run at once, and a task may submit more") {
  std::latch together(3);
  std::atomic<int> nested = 0;
  {
    ec::scheduler scheduler({.workers = 3});
    for (int i = 0; i < 3; ++i) {
      scheduler.submit(action([&] {
        together.arrive_and_wait();
        scheduler.submit(action([&] { ++nested; }));
      }));
    }
  }
  CHECK(nested == 3);
}

TEST_CASE("a failed call fails its dependants, however many, and nothing else") {
  ec::scheduler scheduler;
  std::latch submitted(1);
  const auto failed =
      scheduler.submit(action([&] { submitted.wait(), throw std::range_error("too far"); }));
  const auto fine = scheduler.submit(ec::bundle_of<steered>().bind(10));
  std::atomic<int> ran = 0;
  ec::future<void> last = failed;
  for (int i = 0; i < 20'000; ++i) last = scheduler.submit(action([&] { ++ran; }), {fine, last});
  submitted.count_down();
  CHECK(test::message_of<ec::dependency_failed>([&] { last.get(); }) ==
        has("calls::perform, which failed: too far"));
  CHECK_THROWS_AS(failed.get(), std::range_error);
  CHECK_THROWS_AS(scheduler.submit(action([&] { ++ran; }), {failed}).get(), ec::dependency_failed);
  CHECK(scheduler.submit(ec::bound_call(ec::bundle_of<steered>().bind(1)), {fine})
            .get<std::string>() == "first");
  CHECK(ran == 0);
}

TEST_CASE("a variant that declines falls back, until none is left") {
  define_units(1, 1);
  ec::scheduler scheduler;
  CHECK(scheduler
            .submit(leasing([](const std::string& name) {
              if (name == "slow_unit") throw ec::declined("broken");
            }))
            .get() == "fast_unit");
  const auto hopeless =
      scheduler.submit(leasing([](const std::string& /*name*/) { throw ec::declined("never"); }));
  CHECK(test::message_of<ec::no_variant>([&] { hopeless.get(); }) ==
        has("fast_unit  declined: never"));
}

TEST_CASE("tasks wait for a resource that someone else holds, and fail if it goes away") {
  define_units(0, 1);
  ec::scheduler scheduler;
  for (const bool goes_away : {false, true}) {
    const auto outsider = leasing(idle);
    auto held = outsider.reserve(outsider.options().at(0));
    std::vector<ec::future<std::string>> waiting;
    for (int i = 0; i < 20; ++i) waiting.push_back(scheduler.submit(leasing(idle)));
    std::this_thread::sleep_for(20ms);
    CHECK(std::ranges::none_of(waiting, &ec::task::done));
    goes_away ? define_units(0, 0) : held.reset();
    for (const auto& each : waiting) CHECK((each.exception() != nullptr) == goes_away);
  }
}

TEST_CASE("a task fails, and does not wait, if no release could help it") {
  define_units(0, 1);
  ec::scheduler scheduler;
  const auto stuck = scheduler.submit(ec::bundle_of<greedy>().bind());
  CHECK(test::message_of<ec::no_variant>([&] { stuck.get(); }) == has("is unavailable"));
}

TEST_CASE("with no plan it learns which variant is fast") {
  define_units(1, 1);
  ec::scheduler scheduler;
  std::vector<ec::future<std::string>> all;
  for (int i = 0; i < 60; ++i) {
    all.push_back(scheduler.submit(leasing([](const std::string& name) {
      std::this_thread::sleep_for(name == "slow_unit" ? 300ms : 100us);
    })));
  }
  CHECK(std::ranges::count(all, "slow_unit", [](const auto& each) { return each.get(); }) <= 3);
}

TEST_CASE("planned times and queues decide: a slow place is used once the fast one is backed up") {
  const auto& b = ec::bundle_of<anywhere>();
  ec::define_resource("dma", 1);
  give_plan(b, {{"on_dma", {{}, 100}}, {"on_host", {{}, 350}}});
  std::latch submitted(1);
  const body gated = [&](const std::string& /*name*/) { submitted.wait(); };
  ec::scheduler scheduler({.workers = 1});
  std::vector<ec::future<std::string>> all;
  for (int i = 0; i < 3; ++i) all.push_back(scheduler.submit(b.bind(1, gated)));
  // The fourth would end at 400 on "dma". It does not wait for the gate, so it has not been moved.
  CHECK(scheduler.submit(b.bind(1, idle)).get() == "on_host");
  submitted.count_down();
  for (const auto& each : all) CHECK(each.get() == "on_dma");
  give_plan(b, {});
}

TEST_CASE("a call goes where its data is, unless moving that is worth it") {
  const auto& b = ec::bundle_of<near>();
  ec::device& holder = *widgets.devices().at(0);
  int block = 0;
  // At the 10 GB/s that is assumed at first, moving this takes 10 ms.
  const auto there = ec::buffer<char>::adopt(holder, &block, 100'000'000);
  const std::vector<ec::option> options = b.bind(there).options();
  REQUIRE(options.size() == 3);
  CHECK(options[0].device == "widget:0");
  CHECK(options[0].transfer == 0s);
  CHECK(options[1].transfer.count() == doctest::Approx(0.02));
  CHECK(options[2].transfer.count() == doctest::Approx(0.01));

  ec::scheduler scheduler;
  const auto placed = [&](double on_second, double on_host) {
    give_plan(b, {{"near_widget", {{0, "widget:0", "slow"}, 0.110}},
                  {"near_widget", {{0, "widget:1", "fast"}, on_second}},
                  {"near_host", {{}, on_host}}});
    return scheduler.submit(b.bind(there)).get();
  };
  CHECK(placed(0.095, 0.095) == "widget:0");
  CHECK(placed(0.080, 0.095) == "widget:1");
  CHECK(placed(0.095, 0.080) == "host");
}

TEST_CASE("a trace has a lane for each worker, and a slice for each run") {
  define_units(1, 0);
  const test::scratch directory;
  ec::scheduler scheduler({.trace = true});
  scheduler.submit(action([] {}), {scheduler.submit(leasing(idle))});
  scheduler.wait();
  scheduler.write_trace(directory.path() / "trace.json");
  const std::string trace = directory.read("trace.json");
  for (const char* part : {R"("args":{"name":"slow_unit #0"},"name":"thread_name")",
                           R"("cat":"calls::perform","dur":)",
                           R"("name":"by_calling","ph":"X","pid":1,"tid":2,"ts":)", "}\n]}\n"}) {
    CHECK(trace == has(part));
  }
  CHECK_THROWS_AS(scheduler.write_trace(directory.path() / "absent/trace.json"), std::system_error);
  CHECK_THROWS_AS(ec::scheduler().write_trace("unused"), std::logic_error);
}

TEST_CASE("a trace is JSON in every locale" *
          doctest::skip(!test::foreign_locale::is_installed())) {
  const test::scratch directory;
  ec::scheduler scheduler({.trace = true});
  for (int i = 0; i < 20; ++i) scheduler.submit(action([] {}));
  scheduler.wait();
  {
    const test::foreign_locale abroad;
    scheduler.write_trace(directory.path() / "trace.json");
  }
  CHECK(nlohmann::json::accept(directory.read("trace.json")));
}

TEST_CASE(
    "the tutorial's scheduler starts the longest path first, by what its own runs have taught") {
  std::string order;
  int quick = 0;
  int slow = 0;
  const auto& b = ec::bundle_of<lasting>();
  for (const bool has_learned : {false, true}) {
    critical_path_scheduler scheduler;
    for (int i = 0; i < 3; ++i) scheduler.submit(b.bind(0, quick, [&] { order += 'q'; }));
    scheduler.submit(b.bind(1, slow, [&] { order += 's', std::this_thread::sleep_for(100ms); }));
    CHECK(b.bind(1, slow, [] {}).options().at(0).estimate.has_value() == has_learned);
    scheduler.run(1);
    CHECK(std::exchange(order, "") == (has_learned ? "sqqq" : "qqsq"));
  }
}

}  // namespace
