// Bound calls, reservations, watches and observers.
#include <ec/introspect.hpp>
#include <ec/observer.hpp>
#include <ec/resource_watch.hpp>
#include <ec/resources.hpp>

#include "tests/scheduling/calls.hpp"
#include "tests/support/check.hpp"
#include "tests/support/threads.hpp"

namespace {

using namespace calls;
using namespace std::chrono_literals;
using test::has;

const body idle = [](const std::string& /*variant*/) {};
const body fussy = [](const std::string& variant) {
  if (variant == "on_dma") throw ec::declined("not now");
};

std::string names_in(const std::vector<ec::option>& options) {
  std::string text;
  for (const ec::option& each : options) text += each.variant.name() + " ";
  return text;
}

const auto& b = ec::bundle_of<anywhere>();

TEST_CASE("calls of any bundles share a queue, and own their arguments") {
  std::unique_ptr<int> place;
  int count = 0;
  const auto moving = ec::bundle_of<swap_in>().bind(std::make_unique<int>(7), place);
  const std::vector<ec::bound_call> queue{
      moving, ec::bundle_of<perform>().bind([&] { ++count; }),
      ec::bundle_of<steered>().bind(short{10}),
      ec::bundle_of<perform>().bind([] { throw std::range_error("far"); })};
  CHECK_FALSE(moving.done());
  for (const ec::bound_call& each : queue) each.run();
  CHECK(&moving.get() == &place);
  CHECK(*place == 7);
  CHECK(count == 1);
  CHECK(queue[2].get<std::string>() == "big");
  CHECK(queue[2].bundle().name() == "calls::steered");
  CHECK_THROWS_AS(queue[2].get<int>(), std::bad_cast);
  CHECK_THROWS_AS(queue[3].get(), std::range_error);
  CHECK_THROWS_AS(queue[1].run(), std::logic_error);
  CHECK_THROWS_AS((void)moving.options(), std::logic_error);
}

TEST_CASE("options say what each variant needs, whether or not it is free") {
  ec::define_resource("dma", 1);
  ec::define_resource("link", 1);
  const auto call = b.bind(100, idle);
  CHECK(call.metric() == 100);
  CHECK(names_in(call.options()) == "on_dma threaded on_host ");
  ec::define_resource("link", 5);
  const auto held = call.reserve(b.find("on_dma"));
  const std::vector<ec::option> options = call.options();
  REQUIRE(names_in(options) == "on_dma on_link threaded on_host ");
  CHECK(test::joined(call.applicable()) == "threaded on_host");
  CHECK(options[0].variant.traits() == std::vector<std::string>{"quiet"});
  const ec::resource_need link = options[1].needs.at(1);
  CHECK(std::tuple(link.kind, link.name, link.amount, link.capacity) ==
        std::tuple(ec::resource_kind::counted, "link", 2, 5));
  const ec::resource_need cores = options[2].needs.at(0);
  CHECK(std::tuple(cores.kind, cores.amount, cores.most) ==
        std::tuple(ec::resource_kind::cores, 2, 3));
  CHECK_FALSE(options[0].estimate);
  CHECK_THROWS_AS((void)call.reserve(ec::bundle_of<steered>().find("big")), std::invalid_argument);
}

TEST_CASE("a reservation holds its resources until it is run, on any thread, or dropped") {
  ec::define_resource("dma", 1);
  for (const std::string name : {"on_dma", "threaded"}) {
    const ec::resource_limit limit{"dma", {"cores", 3}};
    const auto call = b.bind(100, idle);
    auto reserved = call.reserve(b.find(name));
    REQUIRE(reserved);
    CHECK_FALSE(
        test::elsewhere([&] { return b.bind(100, idle).reserve(b.find(name)).has_value(); }));
    CHECK(test::elsewhere([&] { return call.run(*std::move(reserved)); }));
    CHECK(call.get() == (name == "threaded" ? "threaded 3" : name));
    CHECK(b.bind(100, idle).reserve(b.find(name)));
  }
  CHECK(anywhere(1, idle) == "on_dma");
}

TEST_CASE("a variant that declines leaves the call for another") {
  ec::define_resource("dma", 1);
  const auto call = b.bind(1, fussy);
  CHECK_FALSE(call.run(call.reserve(call.options().front()).value()));
  CHECK_FALSE(call.done());
  CHECK(names_in(call.options()) == "on_host ");
  CHECK(call.explain().str() == has("declined: not now"));
  call.run();
  CHECK(call.get() == "on_host");
}

TEST_CASE("a watch wakes when a resource comes free, and not for a failed attempt") {
  ec::define_resource("dma", 2);
  ec::define_resource("link", 2);
  const auto holder = b.bind(10, idle);
  const auto waiter = b.bind(10, idle);
  auto held = holder.reserve(b.find("on_link"));
  ec::resource_watch watch;
  CHECK_FALSE(waiter.reserve(b.find("on_link")));  // It takes a "dma", and gives it back.
  CHECK_FALSE(watch.wait_for(1ms));
  auto freeing = std::async(std::launch::async, [&] { held.reset(); });
  while (!waiter.reserve(b.find("on_link"))) REQUIRE(watch.wait_for(60s));
  freeing.get();

  for (const auto& event : std::initializer_list<std::function<void()>>{
           [] { anywhere(1, idle); }, [] { ec::define_resource("dma", 1); },
           [] { ec::set("mood", "new"); }, [] { b.call(b.find("threaded"), 100, idle); },
           ec::resource_watch::wake_all}) {
    (void)watch.wait_for(0s);
    CHECK_FALSE(watch.wait_for(0s));
    event();
    CHECK(watch.wait_for(0s));
  }
}

TEST_CASE("an observer sees each run and how it ends, for as long as it lives") {
  ec::define_resource("dma", 1);
  std::vector<ec::decision> seen;
  anywhere(1, idle);
  {
    const ec::observer watching([&](const ec::decision& made) {
      seen.push_back(made);
      perform([] {});
    });
    anywhere(5, fussy);
    CHECK_THROWS(perform([] { std::this_thread::sleep_for(2ms), throw 1; }));
    b.bind(6, idle).run();
  }
  anywhere(1, idle);
  REQUIRE(seen.size() == 4);
  CHECK(std::tuple(seen[0].variant.name(), seen[0].ending, seen[0].metric) ==
        std::tuple("on_dma", ec::ending::declined, 5));
  CHECK(std::tuple(seen[1].variant.name(), seen[1].ending) ==
        std::tuple("on_host", ec::ending::returned));
  CHECK(std::tuple(seen[2].bundle.name(), seen[2].ending) ==
        std::tuple("calls::perform", ec::ending::threw));
  CHECK(seen[2].duration >= 2ms);
  CHECK(seen[3].metric == 6);
}

}  // namespace
