#include "tests/forms/targets.hpp"

#include <ec/introspect.hpp>
#include <ec/observer.hpp>

#include "tests/support/check.hpp"

namespace {

using namespace forms;
using test::joined;

TEST_CASE("a body has a clone for each level of this architecture, widest first") {
#ifdef __x86_64__
  CHECK(joined(ec::bundle_of<dot<int>>().variants()) ==
        "dot_loop.x86_64_v4 dot_loop.x86_64_v3 dot_loop");
  CHECK(joined(ec::bundle_of<weigh>().variants()) ==
        "weigh_nothing weigh_loop.x86_64_v4 weigh_loop.x86_64_v3 weigh_loop.x86_64_v2 weigh_loop");
  CHECK(joined(ec::bundle_of<dot<long>>().find("dot_loop.x86_64_v3").requirements()) ==
        "ec::cpu.x86_64_v3");
#else
  CHECK(joined(ec::bundle_of<dot<int>>().variants()) == "dot_loop.sve dot_loop");
#endif
}

TEST_CASE("every clone computes what the body does, with what its source file defines") {
  const std::vector<int> values(100, 2);
  const auto& weighs = ec::bundle_of<weigh>();
  for (const ec::variant& each : weighs.applicable(values))
    CHECK(weighs.call(each, values) == 10 + (2 * 199));
  const auto& dots = ec::bundle_of<dot<int>>();
  for (const ec::variant& each : dots.applicable(values, values))
    CHECK(dots.call(each, values, values) == 400);
  CHECK(weigh({}) == 10);
}

TEST_CASE("resolve gives the variant, a guard for it, or the bundle") {
  const auto& bundle = ec::bundle_of<ranged>();
  CHECK(bundle.resolve(0)(100) == "any");
  auto* const positive = bundle.resolve(1);
  CHECK(positive(100) == "positive");
  CHECK(positive(-1) == "moody");
  CHECK(bundle.resolve(100)(1) == "positive");
  CHECK((bundle.resolve(-1) == &ranged));
  CHECK((bundle.resolve(-2) == &ranged));
}

TEST_CASE("call and select heed clauses and settings, however often they have been used") {
  const auto& bundle = ec::bundle_of<ranged>();
  const ec::variant moody = bundle.find("ranged_moody");
  CHECK(bundle.call(moody, -1) == "moody");
  CHECK_THROWS_AS(bundle.call(moody, 0), ec::no_variant);
  ec::set("mood", "shy");
  for (int round = 0; round < 2; ++round) {
    CHECK_THROWS_AS(bundle.call(moody, -1), ec::no_variant);
    CHECK(bundle.select(-1).name() == "ranged_any");
  }
  ec::set("mood", "");
  CHECK(bundle.select(-1) == moody);
  CHECK(bundle.select(-2).name() == "ranged_leasing");
}

}  // namespace
