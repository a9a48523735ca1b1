#include <ec/introspect.hpp>
#include <ec/resources.hpp>

#include "tests/devices/bundles.hpp"
#include "tests/devices/mock.hpp"
#include "tests/support/check.hpp"

using mock::fresh;
using mock::step;
using mock::unit;
using test::has;
using ints = std::vector<int>;

namespace {

ints contents(const ec::buffer<int>& data) { return {data.read().begin(), data.read().end()}; }

std::string try_exchange() {
  ints a{1, 2};
  ints b{10, 20};
  std::string where = work::exchange(a, b);
  CHECK(a == ints{11, 22});
  CHECK(b == ints{21, 42});
  return where;
}

}  // namespace

TEST_CASE("a fault at any step leaves the arguments intact, and the next variant runs") {
  for (const auto& [failing, grace] : {std::pair{step::enter, 0},
                                       {step::upload, 0},
                                       {step::upload, 1},
                                       {step::launch, 0},
                                       {step::kernel, 0},
                                       {step::download, 0},
                                       {step::download, 1}}) {
    INFO("step ", static_cast<int>(failing), " after ", grace);
    const fresh healthy;
    CHECK(try_exchange() == "mock:0");
    unit(0).failing = failing;
    unit(0).grace = grace;
    CHECK(try_exchange() == "host");
    CHECK(ec::bundle_of<work::exchange>().explain({}, {}).str() == has("mock:0: injected fault"));
  }
}

TEST_CASE_FIXTURE(fresh, "an output that is also the input is read back aside") {
  ints v{1, 2, 3};
  unit(0).failing = step::download;
  CHECK(work::doubled(v, v) == "host");
  CHECK(v == ints{2, 4, 6});
}

TEST_CASE_FIXTURE(
    fresh, "running out of memory frees idle blocks first, and is not held against the device") {
  ints small(40'000, 1);
  ints large(120'000, 1);
  CHECK(work::doubled(small, small) == "mock:0");
  CHECK(work::doubled(large, large) == "mock:0");
  large.resize(300'000, 2);
  for (int call = 0; call < 4; ++call) CHECK(work::doubled(large, large) == "host");
  CHECK(large.back() == 32);
  CHECK(try_exchange() == "mock:0");
}

TEST_CASE_FIXTURE(fresh, "a device that keeps failing is set aside until it is put back") {
  const auto fail_times = [](int times) {
    unit(0).failing = step::launch;
    for (int call = 0; call < times; ++call) CHECK(try_exchange() == "host");
    unit(0).failing = step::none;
  };
  for (int round = 0; round < 2; ++round) {
    fail_times(2);
    CHECK(try_exchange() == "mock:0");
  }
  fail_times(3);
  CHECK(try_exchange() == "host");
  CHECK(ec::bundle_of<work::exchange>().explain({}, {}).str() ==
        has("set aside after 3 failures in a row"));
  ec::set_in_service("mock:0", true);
  CHECK(try_exchange() == "mock:0");
}

TEST_CASE_FIXTURE(fresh, "a buffer that the host has too survives a kernel that fails") {
  ec::buffer<int> data{1, 2};
  unit(0).failing = step::kernel;
  CHECK(work::increment(data) == "host");
  unit(0).failing = step::none;
  CHECK(work::increment(data) == "mock:0");
  CHECK(contents(data) == ints{3, 4});
}

TEST_CASE_FIXTURE(fresh, "data that lives only on the device") {
  ec::buffer<int> data{1, 2};
  REQUIRE(work::increment(data) == "mock:0");
  SUBCASE("is rescued if the kernel never started") {
    unit(0).failing = step::launch;
    CHECK(work::increment(data) == "host");
    CHECK(contents(data) == ints{3, 4});
  }
  SUBCASE("is rescued if the kernel only read it") {
    unit(0).failing = step::kernel;
    CHECK(contents(work::add(data, data)) == ints{4, 6});
  }
  SUBCASE("is not missed if it was being overwritten") {
    unit(0).failing = step::kernel;
    CHECK(work::fill(data, 7) == "host");
    CHECK(contents(data) == ints{7, 7});
  }
  SUBCASE("is lost if the kernel may have changed it, until it is overwritten") {
    unit(0).failing = step::kernel;
    CHECK(test::message_of<ec::data_lost>([&] { work::increment(data); }) ==
          has("mock:0: injected fault"));
    unit(0).failing = step::none;
    CHECK_THROWS_AS((void)data.read(), ec::data_lost);
    CHECK_THROWS_AS(work::increment(data), ec::data_lost);
    CHECK(work::fill(data, 5) == "mock:0");
    CHECK(contents(data) == ints{5, 5});
  }
  SUBCASE("cannot be read while the device fails, and can after") {
    unit(0).failing = step::download;
    CHECK_THROWS_AS((void)data.read(), ec::data_lost);
    unit(0).failing = step::none;
    CHECK(contents(data) == ints{2, 3});
  }
}

TEST_CASE_FIXTURE(fresh, "a variant that has committed a change cannot fall back") {
  ints v{1};
  const auto twice = [&](ec::context&) {
    for (int pass = 0; pass < 2; ++pass)
      unit(0).run([](std::span<int> on_device) { ++on_device[0]; }, v);
  };
  unit(0).failing = step::launch;
  unit(0).grace = 1;
  CHECK(test::message_of<ec::data_lost>([&] { work::holding(0, 0, twice); }) ==
        has("already changed"));
}

TEST_CASE_FIXTURE(fresh, "a job that is not committed changes nothing") {
  ints v{1};
  ec::buffer<int> data{1};
  work::holding(0, 0, [&](ec::context& ctx) {
    ec::device_job job(ctx.device("mock"));
    const auto [a, b] = job.map(v, data);
    *a.data() = *b.data() = 99;
  });
  work::increment(data);
  CHECK(v == ints{1});
  CHECK(contents(data) == ints{2});
}
