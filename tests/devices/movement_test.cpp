#include <csignal>
#include <ec/introspect.hpp>
#include <ec/resources.hpp>
#include <latch>
#include <random>
#include <thread>

#include "tests/devices/bundles.hpp"
#include "tests/devices/mock.hpp"
#include "tests/support/check.hpp"
#include "tests/support/threads.hpp"

using mock::fresh;
using mock::moved_by;
using mock::unit;
using ints = std::vector<int>;

namespace {

using moves = std::vector<std::uint64_t>;

}  // namespace

TEST_CASE_FIXTURE(fresh, "G(F(A, B), C) makes three uploads and one download") {
  const ec::buffer<int> a{1, 2};
  const ec::buffer<int> b{10, 20};
  const ec::buffer<int> c{100, 200};
  const auto compute = [&] {
    const ec::buffer<int> result = work::add(work::add(a, b), c);
    CHECK(result.read()[0] == 111);
    CHECK(result.read()[1] == 222);
  };
  CHECK(moved_by(compute) == moves{3, 1, 6, 2});
  CHECK(moved_by(compute) == moves{0, 1, 0, 2});
}

TEST_CASE_FIXTURE(fresh, "only the range that a call touches moves, in only the needed direction") {
  ints v(100, 1);
  CHECK(moved_by([&] { work::doubled(std::span(v).first(10), std::span(v).last(10)); }) ==
        moves{1, 1, 10, 10});
  CHECK(moved_by([&] { work::doubled({}, {}); }) == moves{0, 0, 0, 0});

  ec::buffer<int> data(v);
  CHECK(moved_by([&] { work::increment(data.slice(8, 12)); }) == moves{1, 0, 12, 0});
  CHECK(moved_by([&] { work::increment(data.slice(12, 12)); }) == moves{1, 0, 4, 0});
  CHECK(moved_by([&] { work::fill(data.slice(40, 8), 0); }) == moves{0, 0, 0, 0});
  CHECK(moved_by([&] { CHECK(data.slice(0, 13).read().back() == 3); }) == moves{0, 1, 0, 5});
  CHECK(moved_by([&] { data.overwrite()[0] = 0; }) == moves{0, 0, 0, 0});
  CHECK_THROWS_AS((void)data.slice(99, 2), std::out_of_range);
}

TEST_CASE_FIXTURE(fresh,
                  "an aggregate with spans is passed field by field, and one without whole") {
  struct gains {
    int factor;
    std::array<int, 2> offsets;
  };
  struct bundle_of_fields {
    std::span<const int> in;
    gains how;
    std::span<int> both;
  };
  const ints in{1, 2};
  ints both{10, 20};
  int total = 0;
  const auto kernel = [](std::span<int> x, gains how, std::span<int> y, std::span<int> spare,
                         std::span<int> sum) {
    for (std::size_t i = 0; i < 2; ++i) spare[i] = y[i] += (x[i] * how.factor) + how.offsets[i];
    sum[0] = spare[0] + spare[1];
  };
  CHECK(moved_by([&] {
          work::holding(0, 0, [&](ec::context&) {
            unit(0).run(kernel, bundle_of_fields{in, {3, {100, 200}}, both}, ec::scratch<int>(2),
                        ec::out(total));
          });
        }) == moves{2, 2, 4, 3});
  CHECK(both == ints{113, 226});
  CHECK(total == 339);
}

TEST_CASE_FIXTURE(fresh, "host reads see what a plain array would hold, whatever ran where") {
  ec::set_in_service("mock:1", true);
  std::mt19937 random(1);
  ec::buffer<int> data(64);
  ints model(64);
  for (int action = 0; action < 5000; ++action) {
    const std::size_t first = random() % 64;
    const std::size_t count = random() % (65 - first);
    const std::span<int> expected = std::span(model).subspan(first, count);
    const ec::resource_limit only{std::array{"mock:0", "mock:1", "cores"}[random() % 3]};
    const auto choice = random() % 3;
    if (choice == 0) {
      work::increment(data.slice(first, count));
      for (int& x : expected) ++x;
    } else if (choice == 1) {
      work::fill(data.slice(first, count), action);
      std::ranges::fill(expected, action);
    } else {
      REQUIRE(std::ranges::equal(data.slice(first, count).read(), expected));
    }
  }
}

TEST_CASE_FIXTURE(fresh, "several threads can read one buffer, on devices and on the host") {
  ec::set_in_service("mock:1", true);
  ec::buffer<int> data(256);
  work::fill(data, 21);
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&] {
      for (int call = 0; call < 200; ++call) CHECK(work::add(data, data).read().back() == 42);
    });
  }
}

TEST_CASE_FIXTURE(fresh, "adopted memory is used in place, and brought up to date") {
  ints on_device{1, 2};  // The mock's blocks are host addresses.
  {
    auto data = ec::buffer<int>::adopt(unit(0), on_device.data(), 2);
    CHECK(moved_by([&] { work::increment(data); }) == moves{0, 0, 0, 0});
    CHECK(on_device == ints{2, 3});
    data.write()[0] = 7;
    data.flush();
    CHECK(on_device == ints{7, 3});
    data.write()[1] = 8;
  }
  CHECK(on_device == ints{7, 8});
}

TEST_CASE_FIXTURE(fresh, "a failure to bring adopted memory up to date is never silent") {
  const auto ends_with = [](bool flushes) {
    return test::holds_in_child([&] {
      std::signal(SIGABRT, [](int) { _exit(1); });
      ints on_device{1};
      auto data = ec::buffer<int>::adopt(unit(0), on_device.data(), 1);
      data.write()[0] = 7;
      unit(0).failing = mock::step::upload;
      return !flushes || test::message_of<ec::error>([&] { data.flush(); }) == test::has("mock:0");
    });
  };
  CHECK(ends_with(true));
  CHECK_FALSE(ends_with(false));
}

TEST_CASE_FIXTURE(fresh, "prepare builds and uploads in the background, for the call to use") {
  ec::buffer<int> a{1, 2};
  const ec::buffer<int> b{10, 20};
  std::latch returned(1);
  unit(0).on_prepare = [&](std::string_view file) {
    returned.wait();
    CHECK(file.ends_with("bundles.cpp"));
  };
  CHECK(moved_by([&] {
          const ec::preparation early = ec::bundle_of<work::add>().prepare(a, b);
          CHECK(early.variant().name() == "add_device");
          returned.count_down();
          early.wait();
        }) == moves{2, 0, 4, 0});
  unit(0).on_prepare = nullptr;
  CHECK(moved_by([&] { work::add(a, b); }) == moves{0, 0, 0, 0});

  a.write()[0] = 5;  // What was uploaded is out of date.
  CHECK(work::add(a, b).read()[0] == 15);
  ec::buffer<int> output(2);
  CHECK(moved_by([&] { ec::bundle_of<work::fill>().prepare(output, 1).wait(); }) ==
        moves{0, 0, 0, 0});
}

TEST_CASE_FIXTURE(fresh, "a preparation may be dropped, raced, outlive its buffers, or fail") {
  // A thread waits for its preparations when it ends, so none is left over for the next test.
  std::thread([] {
    for (int round = 0; round < 50; ++round) {
      const ec::buffer<int> a{round, round};
      ec::bundle_of<work::add>().prepare(a, a);
      if (round % 2 == 0) CHECK(work::add(a, a).read()[1] == 2 * round);
    }
  }).join();
  const ec::buffer<int> a{1};
  unit(0).failing = mock::step::upload;
  ec::bundle_of<work::add>().prepare(a, a).wait();
  CHECK(work::add(a, a).read()[0] == 2);
}
