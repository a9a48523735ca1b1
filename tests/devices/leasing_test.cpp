#include <ec/introspect.hpp>
#include <ec/resources.hpp>
#include <stdexcept>

#include "tests/devices/bundles.hpp"
#include "tests/devices/mock.hpp"
#include "tests/support/check.hpp"
#include "tests/support/threads.hpp"

using ec::context;
using mock::fresh;
using test::elsewhere;
using test::has;

namespace {

void nothing(context& /*ctx*/) {}
std::string any_device() { return work::holding(0, 0, nothing); }
std::string why(std::size_t memory = 0, int version = 0) {
  return ec::bundle_of<work::holding>().explain(memory, version, nothing).verdicts[0].reason();
}

/// Before any test has had a chance to probe.
const int probes_before_need = (work::on_absent(0), mock::absent_probes.load());

}  // namespace

TEST_CASE("a kind is probed once, on first need, and an absent one is inapplicable") {
  CHECK(probes_before_need == 0);
  CHECK(work::on_absent(1) == "host");
  CHECK(ec::bundle_of<work::on_absent>().explain(1).str() ==
        has("mock::absent() is unavailable: the cable is out"));
  CHECK(ec::resources().kinds.front().missing == "the cable is out");
  CHECK(mock::absent_probes == 1);
}

TEST_CASE_FIXTURE(fresh, "a device takes one lease at a time, unless configured otherwise") {
  CHECK(ec::bundle_of<work::holding>().variants()[0].may_decline());
  work::holding(0, 0, [](context& ctx) {
    CHECK(mock::unit(0).inside == 1);
    CHECK(any_device() == "mock:0");
    CHECK(elsewhere(any_device) == "host");
    CHECK(elsewhere([] { return why(); }) == has("mock:0: busy"));
    CHECK_THROWS_AS((void)ctx.device("mock", 1), std::logic_error);
    ec::define_resource("mock:0", 2);
    CHECK(elsewhere(any_device) == "mock:0");
  });
  CHECK(mock::unit(0).inside == 0);
}

TEST_CASE_FIXTURE(fresh, "a clause takes the first device that suits it") {
  CHECK(work::holding_two() == "host");
  CHECK(why(0, 2) == has("mock:0: it is too old; mock:1: out of service"));
  ec::set_in_service("mock:1", true);
  CHECK(work::holding_two() == "mock:1 mock:0");
  CHECK(work::holding(0, 2, [](context&) { CHECK(any_device() == "mock:1"); }) == "mock:1");
  work::holding(0, 0, [](context&) { CHECK(elsewhere(any_device) == "mock:1"); });

  mock::unit(1).memory = 1 << 22;
  CHECK(work::holding(1 << 21, 0, nothing) == "mock:1");
  CHECK(why(1 << 23) == has("bytes of memory are free, and 8388608 are needed"));
  mock::unit(0).failing = mock::step::enter;
  CHECK(any_device() == "mock:1");
}

TEST_CASE_FIXTURE(fresh, "a device can come with the cores near it") {
  ec::set_in_service("mock:1", true);
  CHECK(work::with_cores(1) == "mock:0 2 3");
  CHECK(work::with_cores(3) == "host");
  ec::set_in_service("core:3", false);
  CHECK(work::with_cores(2) == "mock:1 0 1");
  ec::set_in_service("core:3", true);
  CHECK(mock::unit(0).inside == 0);
}

TEST_CASE_FIXTURE(fresh, "limits and service apply to devices and to whole kinds") {
  ec::set_in_service("mock:1", true);
  for (const auto& [allowed, expected] :
       {std::pair{"mock", "mock:0"}, {"mock:1", "mock:1"}, {"cores", "host"}}) {
    const ec::resource_limit only{allowed};
    CHECK(any_device() == expected);
  }
  ec::set_in_service("mock", false);
  CHECK(why() == has("out of service"));
  ec::set_in_service("mock", true);
  work::holding(0, 0, [](context&) {
    CHECK(elsewhere([] { return test::holds_in_child([] { return any_device() == "mock:0"; }); }));
  });
}
