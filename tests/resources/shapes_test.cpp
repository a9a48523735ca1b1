// Two packages, each a NUMA node with one L3; each core has an L2 and two hardware threads.
#include <ec/introspect.hpp>
#include <ec/resources.hpp>
#include <stdexcept>

#include "tests/resources/holding.hpp"
#include "tests/support/check.hpp"
#include "tests/support/threads.hpp"

using ec::all;
using ec::context;
using ec::domain;
using test::elsewhere;
using test::has;

namespace {

std::string shaped(std::size_t min, std::size_t max, domain shared) {
  std::string ids = "none";
  hold::shaped(min, max, shared, [&](context& ctx) { ids = hold::core_ids(ctx); });
  return ids;
}

void nothing(context& /*ctx*/) {}

}  // namespace

TEST_CASE("the topology is reported") {
  const auto cores = ec::resources().cores;
  REQUIRE(cores.size() == 8);
  CHECK(cores[5].package == 1);
  CHECK(cores[5].numa_node == 1);
  CHECK(cores[5].l2_cache == 2);
  CHECK(cores[5].l3_bytes == 8'000'000);
}

TEST_CASE("a shaped set lies in one domain") {
  CHECK(shaped(1, all, domain::machine) == "0 1 2 3 4 5 6 7");
  CHECK(shaped(2, all, domain::numa_node) == "0 1 2 3");
  CHECK(shaped(2, all, domain::l2_cache) == "0 1");
  CHECK(shaped(2, 2, domain::l3_cache) == "0 2");  // Physical cores before their second threads.
  CHECK(shaped(3, all, domain::l2_cache) == "none");
  CHECK(shaped(5, all, domain::package) == "none");
  CHECK(shaped(3, 2, domain::machine) == "none");
  CHECK(ec::bundle_of<hold::shaped>().explain(5, all, domain::numa_node, nothing).str() ==
        has("4 cores in one such domain free of 8"));
}

TEST_CASE("a shaped set takes the tightest fit, and nests") {
  hold::shaped(2, 2, domain::numa_node, [](context&) {
    CHECK(elsewhere([] { return shaped(2, 2, domain::numa_node); }) == "1 3");
    CHECK(elsewhere([] { return shaped(2, all, domain::numa_node); }) == "4 5 6 7");
    CHECK(shaped(2, 2, domain::l2_cache) == "none");
  });
  hold::cores(8, 8, [](context& ctx) {
    ctx.split([] {}, [] { CHECK(shaped(2, all, domain::l2_cache) == "4 5"); });
  });
}

TEST_CASE("a limit confines a scope and what it calls, but not other threads") {
  ec::define_resource("lane", 4);
  ec::define_resource("other", 1);
  {
    const ec::resource_limit only{{"cores", 3}, {"lane", 2}};
    CHECK(hold::free_cores() == 3);
    CHECK(elsewhere(hold::free_cores) == 8);
    CHECK_FALSE(hold::counted("lane", 3, nothing));
    CHECK(
        hold::counted("lane", 1, [](context&) { CHECK_FALSE(hold::counted("lane", 3, nothing)); }));
    CHECK(ec::bundle_of<hold::counted>().explain("other", 1, nothing).str() ==
          has("outside this scope's limit"));
    CHECK(hold::cores(3, 3, [](context& ctx) {
      ctx.run_on_all([](ec::team&) { CHECK_FALSE(hold::counted("other", 1, nothing)); });
    }));

    const ec::resource_limit wider{"cores", "lane", "other"};
    CHECK(hold::free_cores() == 3);
    CHECK(hold::counted("lane", 2, nothing));
    CHECK_FALSE(hold::counted("lane", 3, nothing));
    CHECK_FALSE(hold::counted("other", 1, nothing));
  }
  CHECK(hold::counted("lane", 4, nothing));
}

TEST_CASE("a limit can name cores, and narrows an enclosing lease") {
  {
    const ec::resource_limit only{"core:6", "core:1"};
    CHECK(shaped(1, all, domain::machine) == "1 6");
  }
  hold::cores(4, 4, [](context& ctx) {
    const ec::resource_limit nothing_more{};
    CHECK(hold::free_cores() == 1);
    ctx.run_on_all([](ec::team& team) { CHECK(team.size() == 4); });  // What is held stands.
  });
  CHECK_THROWS_AS(ec::resource_limit{"core:8"}, std::invalid_argument);
  CHECK(test::message_of<std::invalid_argument>([] { const ec::resource_limit only{"opnecl"}; }) ==
        has("'opencl'"));
}

TEST_CASE("a resource can be taken out of service, and put back") {
  ec::define_resource("spare", 1);
  ec::set_in_service("core:0", false);
  ec::set_in_service("spare", false);
  CHECK(shaped(4, all, domain::package) == "4 5 6 7");
  CHECK(ec::bundle_of<hold::counted>().explain("spare", 1, nothing).str() == has("out of service"));
  ec::set_in_service("cores", false);
  CHECK(hold::free_cores() == 0);
  ec::set_in_service("cores", true);
  ec::set_in_service("spare", true);
  CHECK(hold::free_cores() == 8);
  CHECK(hold::counted("spare", 1, nothing));
  CHECK_THROWS_AS(ec::set_in_service("sparer", false), std::invalid_argument);
}
