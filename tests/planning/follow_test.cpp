// How calls follow a plan. The plans are made up, so nothing here depends on timing.
#include <ec/introspect.hpp>
#include <ec/resources.hpp>
#include <map>
#include <random>
#include <thread>

#include "planning/runtime/loaded.hpp"
#include "tests/planning/steered.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace steered;
using ec::detail::planning::profile;
using test::has;
using test::joined;

profile flat(double seconds, ec::detail::planning::resource_set on = {}) {
  return {.resources = std::move(on), .points = {{0, seconds}, {1e4, seconds}}};
}

/// Takes `rate * (metric + 1)`.
profile linear(double rate, double key = 0) {
  return {.key = key, .points = {{0, rate}, {9999, rate * 1e4}}};
}

/// A variant with no profiles is rejected.
void give_plan(const ec::any_bundle& bundle,
               const std::map<std::string, std::vector<profile>>& variants) {
  const ec::detail::bundle_record& record = *bundle.state().record;
  ec::detail::planning::bundle_entry entry{record.id, record.planning->axes};
  for (std::size_t i = 0; i < record.variants.size(); ++i) {
    const auto given = variants.find(record.variants[i].name);
    if (given == variants.end()) continue;
    entry.variants.push_back({.name = record.variants[i].qualified_name,
                              .code = record.variants[i].source.code,
                              .rejected = given->second.empty() ? "it is wrong" : "",
                              .profiles = given->second});
  }
  install_plan(bundle.state(), entry);
}

TEST_CASE("a plan orders the variants by metric, and predicates and fallback still hold") {
  const auto& b = ec::bundle_of<tabled>();
  give_plan(b, {});
  CHECK(tabled(50, 0) == "small");
  give_plan(b, {{"small", {linear(2)}},
                {"three", {flat(1e5)}},
                {"wide", {flat(1000)}},
                {"dma", {flat(500)}},
                {"plain", {linear(1)}}});
  ec::define_resource("dma", 1);
  CHECK(tabled(50, 0) == "plain");
  CHECK(tabled(480, 3) == "plain");
  CHECK(tabled(540, 3) == "dma");
  CHECK(tabled(SIZE_MAX / 2, 0) == "dma");
  CHECK(joined(b.applicable(5000, 3)) == "dma wide plain three");
  CHECK(b.explain(5000, 0).str() == has("dma    selected: planned at 500 s"));
  CHECK(joined(b.variants()) == "small three wide dma plain");

  ec::define_resource("dma", 0);
  CHECK(tabled(540, 0) == "plain");
  CHECK(tabled(5000, 0) == "wide");
  ec::set("power", "low");
  CHECK(tabled(5000, 0) == "plain");
  ec::set("power", "");
  CHECK(tabled(5000, 0) == "wide");
  // An interface has the variants, and a plan of its own.
  CHECK(other_entry(50, 0) == "small");
  CHECK(ec::bundle_of<other_entry>().metric() == "n");
}

TEST_CASE("an unmeasured variant keeps its static place, and a rejected one never runs") {
  const auto& b = ec::bundle_of<tabled>();
  give_plan(b, {{"small", {flat(3)}}, {"wide", {}}, {"dma", {flat(2)}}, {"plain", {flat(1)}}});
  ec::define_resource("dma", 1);
  CHECK(joined(b.applicable(50, 3)) == "plain three dma small");
  CHECK(b.explain(50, 3).str() == has("rejected by the plan: it is wrong"));
  CHECK_THROWS_AS(b.call(b.find("wide"), 50, 3), ec::no_variant);
  CHECK_FALSE(b.estimate(b.find("wide"), 50, 3));
  CHECK_FALSE(b.estimate(b.find("three"), 50, 3));
}

TEST_CASE("a bundle that cannot throw keeps its last resort") {
  give_plan(ec::bundle_of<sure>(), {{"positive", {}}, {"anything", {}}});
  CHECK(sure(5) == -1);
}

TEST_CASE("estimates interpolate as a power, and extrapolate without ever falling") {
  const auto& b = ec::bundle_of<tabled>();
  give_plan(b, {{"plain", {{.points = {{9, 1e-4}, {99, 1e-2}}}}},
                {"wide", {{.points = {{10, 2}, {100, 1}}}}}});
  const auto estimate = [&](const char* name, std::size_t n) {
    return b.estimate(b.find(name), n, 0).value().count();
  };
  CHECK(estimate("plain", 29) * 1e6 == doctest::Approx(900));
  CHECK(estimate("plain", 999) == doctest::Approx(1));
  CHECK(estimate("plain", 0) * 1e6 == doctest::Approx(1));
  CHECK(estimate("wide", 1'000'000) == doctest::Approx(1));
  CHECK_THROWS_AS((void)b.estimate(ec::bundle_of<keyed>().find("plain"), 1, 0),
                  std::invalid_argument);
}

TEST_CASE("an extrapolated curve never beats a measured one") {
  const auto& r = ec::bundle_of<real>();
  give_plan(r, {{"dense", {linear(1)}}, {"sparse", {flat(2e4)}}});
  for (const double metric : {1e4, 1e6, 1e15}) CHECK(real(metric) == "dense");
  give_plan(r, {{"dense", {linear(1)}}, {"sparse", {{.points = {{0, 200}, {100, 200}}}}}});
  for (const double metric : {50.0, 140.0, 5e3, 1e15}) CHECK(real(metric) == "dense");
  // Nor does a winner go on winning far past its last point.
  give_plan(r, {{"dense", {linear(1)}}, {"sparse", {{.points = {{0, 0.5}, {100, 0.5}}}}}});
  CHECK(real(120) == "sparse");
  CHECK(real(200) == "dense");
}

TEST_CASE("variants are compared only on the same inputs") {
  const auto on_its_inputs = [](double seconds) {
    profile timed = flat(seconds);
    timed.inputs = "threes";
    return timed;
  };
  const auto& b = ec::bundle_of<tabled>();
  const auto order_if = [&](double three, double plain) {
    give_plan(b, {{"three", {on_its_inputs(three)}},
                  {"wide", {flat(10), on_its_inputs(90)}},
                  {"plain", {flat(20), on_its_inputs(plain)}},
                  {"dma", {}}});
    return joined(b.applicable(5000, 3));
  };
  CHECK(order_if(50, 99) == "three wide plain");
  CHECK(order_if(95, 99) == "wide three plain");
  CHECK(order_if(2, 1) == "three wide plain");
  CHECK(b.estimate(b.find("plain"), 5000, 3).value().count() == doctest::Approx(20));
}

TEST_CASE("any value of a metric has a variant") {
  give_plan(ec::bundle_of<real>(),
            {{"dense", {flat(2)}}, {"sparse", {{.points = {{0, 1}, {0.25, 2}, {1, 8}}}}}});
  CHECK(real(0.2) == "sparse");
  CHECK(real(0.3) == "dense");
  CHECK(real(-1) == "sparse");
  CHECK(real(INFINITY) == "dense");
  CHECK(real(NAN) == ec::bundle_of<real>().select(NAN).name());
}

TEST_CASE("a metric that reads memory is not evaluated until there is a plan") {
  CHECK(chained(nullptr) == "many");
  give_plan(ec::bundle_of<chained>(), {{"few", {flat(10)}}, {"many", {linear(1)}}});
  for (const auto& [rows, expected] :
       {std::pair(3, "many"), std::pair(30, "few"), std::pair(300, "many")}) {
    const shape s{rows};
    CHECK(chained(&s) == expected);
  }
}

TEST_CASE("each key has its own plan, and an unknown one the static order") {
  give_plan(ec::bundle_of<keyed>(), {{"small", {linear(2, 1), linear(1, 2)}},
                                     {"three", {linear(9, 1), linear(9, 2)}},
                                     {"wide", {linear(9, 1), linear(9, 2)}},
                                     {"dma", {linear(9, 1), linear(9, 2)}},
                                     {"plain", {linear(1, 1), linear(2, 2)}}});
  CHECK(keyed(50, 1) == "plain");
  CHECK(keyed(50, 2) == "small");
  CHECK(keyed(500, 2) == "plain");
  CHECK(keyed(500, 7) == "wide");
}

TEST_CASE("a variant's own metric is its axis") {
  give_plan(ec::bundle_of<own>(), {{"by_m", {linear(1)}}, {"by_n", {linear(1)}}});
  CHECK(own(100, 10) == "by_m");
  CHECK(own(100, 1000) == "by_n");
  give_plan(ec::bundle_of<own>(), {{"by_m", {flat(1)}}, {"by_n", {flat(2)}}});
  CHECK(own(100, 100'000) == "by_n");
}

TEST_CASE("a variant gets the cores with which it was fastest, if it can have them") {
  const auto& b = ec::bundle_of<leasing>();
  ec::set_in_service("widget", false);
  const auto with_cores = [&](std::size_t cores) {
    const ec::resource_limit limit{{"cores", cores}};
    return leasing(1) + ", " +
           std::to_string(static_cast<int>(b.estimate(b.find("threads"), 1).value().count()));
  };
  give_plan(b, {{"threads", {flat(20, {2}), flat(5, {4}), flat(9, {8})}}, {"serial", {flat(10)}}});
  CHECK(with_cores(8) == "threads 4, 5");
  CHECK(with_cores(3) == "serial, 20");
  CHECK(joined(b.applicable(1)) == "threads serial");
  give_plan(b, {{"threads", {flat(8, {2}), flat(4, {4}), flat(2, {8})}}, {"serial", {flat(10)}}});
  CHECK(with_cores(8) == "threads 8, 2");
  CHECK(with_cores(3) == "threads 3, 8");
  CHECK(with_cores(1) == "serial, 2");
  ec::set_in_service("widget", true);
}

TEST_CASE("each device has its own place, which a device of another model does not take") {
  const auto& b = ec::bundle_of<leasing>();
  const auto plan_for = [&](const char* model) {
    give_plan(b,
              {{"offloaded", {flat(30, {0, "widget:0", "slow"}), flat(1, {0, "widget:1", model})}},
               {"serial", {flat(10)}},
               {"threads", {flat(99, {8})}}});
  };
  plan_for("fast");
  CHECK(leasing(1) == "widget:1");
  CHECK(b.explain(1).verdicts.size() == 3);
  ec::set_in_service("widget:1", false);
  CHECK(leasing(1) == "serial");
  CHECK(b.estimate(b.find("offloaded"), 1)->count() == doctest::Approx(30));
  ec::set_in_service("widget:1", true);
  plan_for("another");
  CHECK(leasing(1) == "serial");
}

std::map<std::string, std::vector<profile>> random_plan(std::mt19937& random) {
  std::map<std::string, std::vector<profile>> variants;
  for (const char* name : {"small", "three", "wide", "dma", "plain"}) {
    if (random() % 6 == 0) continue;
    profile made{.bounded = random() % 4 == 0};
    for (std::size_t metric = random() % 3; metric < 5000;
         metric += 1 + (random() % (metric + 1))) {
      made.points.push_back(
          {static_cast<double>(metric), static_cast<double>(1 + (random() % 100))});
    }
    variants[name] = {made};
  }
  return variants;
}

TEST_CASE("both forms of wrapper choose as the runtime does, under random plans") {
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    const auto plan = random_plan(random);
    give_plan(ec::bundle_of<tabled>(), plan);
    give_plan(ec::bundle_of<keyed>(), plan);
    ec::define_resource("dma", random() % 2);
    std::size_t disagreements = 0;
    for (std::size_t n = 0; n < 6000; n += 1 + (n / 20)) {
      for (const int k : {0, 3}) {
        disagreements += tabled(n, k) != ec::bundle_of<tabled>().select(n, k).name();
        disagreements += keyed(n, k) != ec::bundle_of<keyed>().select(n, k).name();
      }
    }
    CHECK(disagreements == 0);
  }
}

TEST_CASE("calls that race with a change of plan never break a predicate") {
  std::atomic<bool> done = false;
  std::thread changer([&] {
    std::mt19937 random(2);
    for (int round = 0; round < 20; ++round) {
      give_plan(ec::bundle_of<tabled>(), random_plan(random));
      give_plan(ec::bundle_of<keyed>(), random_plan(random));
    }
    done = true;
  });
  std::size_t broken = 0;
  for (std::size_t n = 0; !done; n = (n + 7) % 300) {
    for (const std::string& name : {tabled(n, 0), keyed(n, 0)}) {
      broken += name == "three" || (name == "small" && n > 100) || (name == "wide" && n <= 9);
    }
  }
  changer.join();
  CHECK(broken == 0);
}

}  // namespace
