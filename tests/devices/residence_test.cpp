// Data that stays on a device, and what happens when there is no room for it.
#include <ec/introspect.hpp>
#include <ec/resources.hpp>
#include <ec/scheduler.hpp>
#include <ec/strategy.hpp>
#include <thread>

#include "tests/devices/bundles.hpp"
#include "tests/devices/mock.hpp"
#include "tests/support/check.hpp"

namespace {

using mock::moved_by;
using mock::unit;
using counts = std::vector<std::uint64_t>;
using namespace std::chrono_literals;

constexpr std::size_t length = 1024;

/// So many buffers, of ones, twos and so on, and a device with room for `room` of them.
std::vector<ec::buffer<int>> tiles(int count, std::size_t room) {
  const mock::fresh state;
  unit(0).empty();
  unit(0).memory = room * length * sizeof(int);
  std::vector<ec::buffer<int>> all;
  for (int i = 1; i <= count; ++i) std::ranges::fill(all.emplace_back(length).overwrite(), i);
  return all;
}

TEST_CASE("a full device gives up the copy that was used least recently, and writes it back") {
  auto all = tiles(4, 3);
  const auto use = [&](std::size_t i) {
    return moved_by([&] { CHECK(work::increment(all[i]) == "mock:0"); });
  };
  for (const std::size_t i : {0U, 1U, 2U, 0U}) use(i);
  CHECK(use(3) == counts{1, 1, length, length});
  CHECK(use(0) == counts{0, 0, 0, 0});
  CHECK(moved_by([&] { CHECK(all[1].read()[0] == 3); }) == counts{0, 0, 0, 0});
  // One that the host has too is just dropped.
  CHECK(all[2].read()[0] == 4);
  CHECK(use(1) == counts{1, 0, length, 0});
  CHECK(work::holding(3 * length * sizeof(int), 0, [](ec::context&) {}) == "mock:0");
}

TEST_CASE("what a job is using is not evicted, nor what cannot be written back") {
  auto all = tiles(3, 2);
  CHECK(ec::call<work::add_spans>(all[0], all[1], all[2]) == "host");
  CHECK(work::add(all[0], all[1]).read()[0] == 3);
  work::increment(all[0]);
  work::increment(all[1]);
  unit(0).failing = mock::step::download;
  CHECK(work::increment(all[2]) == "host");
  unit(0).failing = mock::step::none;
  CHECK(all[0].read()[0] + all[1].read()[0] == 5);
}

TEST_CASE("slices of a buffer that is larger than the device travel alone, within any limit") {
  (void)tiles(0, 100);
  ec::limit_memory("mock", 2 * length * sizeof(int));
  ec::buffer<int> large(8 * length);
  for (std::size_t i = 0; i < 8; ++i)
    CHECK(work::increment(large.slice(i * length, length)) == "mock:0");
  CHECK(work::increment(large) == "host");
  CHECK(std::ranges::count(large.read(), 2) == 8 * length);
  ec::limit_memory("mock:0", ec::all);
  CHECK(work::increment(large) == "mock:0");
  ec::limit_memory("mock", ec::all);
  CHECK_THROWS_AS(ec::limit_memory("mok", 1), std::invalid_argument);
}

TEST_CASE("G(F(a, b), c) over spans moves no intermediate") {
  auto between = tiles(1, 8);
  const std::vector<int> a(length, 1);
  const std::vector<int> b(length, 20);
  const std::vector<int> c(length, 300);
  std::vector<int> h(length);
  const auto compose = [&](mock::step second) {
    unit(0).failing = mock::step::none;
    ec::call<work::add_spans>(a, b, between[0]);
    unit(0).failing = second;
    return ec::call<work::add_spans>(between[0], c, h);
  };
  CHECK(moved_by([&] { compose(mock::step::none); }) == counts{3, 1, 3 * length, length});
  CHECK(std::exchange(h.back(), 0) == 321);
  CHECK(compose(mock::step::launch) == "host");
  CHECK(std::exchange(h.back(), 0) == 321);
  unit(0).failing = mock::step::none;
  ec::call<work::add_spans>(a, c, between[0]);
  const ec::resource_limit no_device{{"cores", 1}};
  CHECK(ec::call<work::add_spans>(between[0], c, h) == "host");
  CHECK(h.back() == 601);
}

TEST_CASE("a clause that reads, and a variant that has made no promise, see a lent buffer's data") {
  auto all = tiles(1, 8);
  const std::vector<int> negative(length, -1);
  ec::call<work::add_spans>(negative, negative, all[0]);
  CHECK(ec::call<work::if_positive>(all[0]) == "host");
  work::increment(all[0]);
  CHECK(ec::call<work::doubled>(all[0], all[0]) == "mock:0");
  ec::call<work::add_spans>(all[0], negative, all[0]);
  CHECK(all[0].read()[0] == -3);
}

TEST_CASE("a device that another process keeps busy is used only if nothing else will do") {
  const mock::fresh state;
  ec::set_in_service("mock:1", true);
  const work::body nothing = [](ec::context&) {};
  const auto& b = ec::bundle_of<work::holding>();
  unit(0).has_other_user = true;
  CHECK(work::holding(0, 0, nothing) == "mock:1");
  unit(1).has_other_user = true;
  CHECK(work::holding(0, 0, nothing) == "host");
  CHECK(b.explain(0, 0, nothing).str() == test::has("another process keeps it busy"));
  CHECK(b.bind(0U, 0, nothing).options().size() == 1);
  CHECK(b.call(b.find("holding_device"), 0, 0, nothing) == "mock:0");
}

const auto& kernel = ec::bundle_of<work::with_kernel>();
std::string_view on_device(std::span<const int> /*data*/,
                           const std::function<void(int)>& /*body*/) {
  return "kernel_device";
}

TEST_CASE("the next task's data is uploaded while a kernel runs, once") {
  for (const bool are_buffers : {true, false}) {
    auto all = tiles(6, 2);
    ec::scheduler tasks;
    const ec::strategy_scope steering(kernel, on_device);
    const std::uint64_t before = ec::transfers().uploads;
    std::vector<int> seen;
    for (std::uint64_t i = 0; i < all.size(); ++i) {
      const std::function<void(int)> body = [&, i](int value) {
        const std::uint64_t wanted = before + std::min<std::uint64_t>(i + 2, all.size());
        for (int tries = 0; tries < 20'000 && ec::transfers().uploads < wanted; ++tries)
          std::this_thread::sleep_for(1ms);
        seen.push_back(ec::transfers().uploads == wanted ? value : 0);
      };
      tasks.submit(are_buffers ? kernel.bind(all[i], std::function(body))
                               : kernel.bind(all[i].read(), std::function(body)));
    }
    tasks.wait();
    CHECK(seen == std::vector{1, 2, 3, 4, 5, 6});
  }
}

TEST_CASE("tasks on a small device give the right result, whichever step fails midway") {
  using mock::step;
  for (const step fault : {step::none, step::allocate, step::upload, step::launch}) {
    auto all = tiles(9, 4);
    std::vector<int> expected{1, 2, 3, 4, 5, 6, 7, 8, 9};
    unit(0).grace = 10;
    unit(0).failing = fault;
    ec::scheduler tasks;
    const auto& b = ec::bundle_of<work::add_spans>();
    const ec::strategy_scope steering(b, [](auto...) { return "add_spans_device"; });
    for (std::size_t i = 0; i < 40; ++i) {
      const auto [x, y, to] = std::array{i % 9, (i + 4) % 9, (i + 7) % 9};
      tasks.submit(b.bind(all[x], all[y], all[to]));
      expected[to] = expected[x] + expected[y];
    }
    for (std::size_t i = 0; i < all.size(); ++i) CHECK(all[i].read().back() == expected[i]);
  }
}

}  // namespace
