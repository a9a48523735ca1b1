// What comes from the generated header.
#include <ec/introspect.hpp>
#include <ec/resources.hpp>
#include <thread>

#include "form_bundles.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace forms;
using test::has;

TEST_CASE("an instance that is not listed has the same order and clauses") {
  const auto picked = [](std::size_t count) { return pick<long>(std::vector<long>(count)); };
  CHECK(picked(7) == "any");
  CHECK(picked(8) == "long");
  CHECK(picked(3) == "integers");
  CHECK(picked(5) == "longs");
  CHECK(pick<long double>(std::vector<long double>(3)) == "any");
  CHECK(pick<float>(std::vector<float>(5)) == "floats");
  CHECK(std::string{kind<short>(nullptr), kind<double>(nullptr), kind<bool>(nullptr)} == "abc");
  CHECK(shift<16>(0) == -16);
  CHECK(shift<3>(7) == 56);
  CHECK(dot<double>(std::vector{2.0, 3.0}, std::vector{4.0, 5.0}) == 23);
}

TEST_CASE("the more specific goes first, though the types are unknown") {
  CHECK(by_size(std::string("ab")) == "pair");
  CHECK(by_size(std::vector<int>(4)) == "many");
  CHECK(test::message_of<ec::no_variant>([] { by_size(std::string()); }) == has("forms::by_size"));
}

TEST_CASE("a caller's lambda reaches variants that lease, test a setting or decline") {
  std::vector<int> few(2);
  std::vector<int> many(1000);
  const auto add = [step = std::vector{5}](int& each) { each += step.at(0); };
  CHECK(for_each(few, add) == "loop");
  CHECK(for_each(many, add) == "threads");
  CHECK(many == std::vector(1000, 5));
  ec::set("mood", "shy");
  CHECK(for_each({}, add) == "shy");
  CHECK(for_each(few, add) == "loop");
  CHECK(for_each({}, [only = std::make_unique<int>()](int& each) { each = *only; }) == "loop");
  ec::set("mood", "");
  CHECK(few == std::vector(2, 10));
}

TEST_CASE("packs and auto parameters are passed on") {
  const auto twice = [](long sum) { return 2 * sum; };
  CHECK(total(twice, 1, 2L, '\3') == 12);
  CHECK(total(twice) == -1);
}

TEST_CASE("members of any instance reach what is private") {
  const window<double, 2> two(1);
  CHECK(two.scan(std::vector{0.0, 0.0}) == "whole");
  CHECK(two.scan(std::vector{2.0, 0.0}) == "any");
  CHECK(window<float, 9>(1).scan(std::vector{0.0F}) == "real");
  CHECK(window<int, 9>(1).scan(std::vector{0}) == "any");
  CHECK(window<int>(20).fold([](int limit) { return limit + 1; }) == 21);
  CHECK(filter(8).apply(1.0) == "fitting");
  CHECK(filter(4).apply(1.0) == "any");
}

TEST_CASE("threads may make the first call of an instance together") {
  std::vector<std::string> seen(4);
  {
    std::vector<std::jthread> threads;
    for (std::string& each : seen)
      threads.emplace_back([&each] { each = by_size(std::vector<char>(9)); });
  }
  CHECK(seen == std::vector<std::string>(4, "many"));
}

TEST_CASE("an inline bundle is a whole bundle, where the flags do not settle it") {
  CHECK(norm(1) == "any");
  CHECK(norm(10) == (ec::cpu.avx2 ? "wide" : "any"));
  CHECK(ec::bundle_of<norm>().select(1).name() == "norm_any");
}

}  // namespace
