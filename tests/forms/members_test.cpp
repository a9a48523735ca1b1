#include "tests/forms/members.hpp"

#include <ec/introspect.hpp>
#include <ec/strategy.hpp>

#include "tests/support/check.hpp"

namespace {

using namespace forms;
using test::has;
using test::joined;

std::string run(const filter& on, std::size_t count = 1) {
  std::vector<float> values(count);
  return on.run(values);
}

TEST_CASE("clauses see the object, and variants may be private") {
  CHECK(run(filter(3)) == "three");
  CHECK(run(filter(3), 0) == "any");
  CHECK(run(filter(3, "special")) == "special");
  CHECK(run(filter(10)) == "threads 5");
  CHECK(run(filter(7)) == "outside");
  CHECK(filter(1, "a ").privately() == "a hidden");
}

TEST_CASE("each qualification is a bundle of its own") {
  filter changing(3, "it");
  CHECK(changing.run({}) == "changing 4");
  CHECK(changing(5) == "it5");
  CHECK(changing.take(nullptr) == "it copied");
  CHECK(std::move(changing).take(std::make_unique<int>(6)) == "it moved 6");
  CHECK(filter::make(9) == "small");
  CHECK(filter::make(10) == "any");
  CHECK(filter(4).apply(1.0F) == "fitting");
}

TEST_CASE("a virtual bundle is overridden like any member") {
  const circle round;
  const shape& seen = round;
  CHECK(seen.draw(1) == "circle on shape");
  CHECK(shape().draw(1) == "shape");
  CHECK(ec::bundle_of<&shape::draw>().name() == "forms::shape::draw");
  CHECK(ec::bundle_of<&circle::draw>().select(round, 1).name() == "draw_circle");
}

TEST_CASE("introspection, bound calls and strategies take the object first") {
  const auto& runs = ec::bundle_of<std::string (filter::*)(filter::values) const, &filter::run>();
  const filter three(3);
  std::vector<float> values(2);
  CHECK(runs.id() == "forms::filter::run(const forms::filter &, std::span<float>)");
  CHECK(runs.metric() == "v.size() * static_cast<std::size_t>(taps_)");
  CHECK(runs.select(three, values).name() == "run_three");
  CHECK(runs.explain(filter(4), values).str() == has("taps_ == 3 is false"));
  CHECK(joined(runs.find("run_special").requirements()) ==
        "is_special() this->mode_ == mode::plain");
  CHECK(runs.call(runs.find("run_any"), three, values) == "any");
  CHECK(runs.resolve(three, values)(filter(7), values) == "outside");
  auto later = runs.bind(three, values);
  later.run();
  CHECK(later.get() == "three");
  const ec::strategy_scope steer(runs, [](const filter&, filter::values) { return "run_any"; });
  CHECK(run(three) == "any");
  CHECK(ec::bundle_of<&filter::make>().select(1).name() == "make_small");
  CHECK(ec::bundle_of<&filter::operator()>().select(three, 1).name() == "call");
  CHECK(ec::bundle_of<&filter::apply<float>>().name() == "forms::filter::apply<float>");
}

TEST_CASE("a member of a class template has its listed instances") {
  CHECK(window<float>(1).scan(std::vector<float>(4)) == "whole");
  CHECK(window<float>(0).scan(std::vector<float>(4)) == "any");
  CHECK(window<float>(0).scan(std::vector<float>(1)) == "real");
  CHECK(window<int, 2>(1).scan(std::vector<int>(2)) == "whole");
  CHECK(window<int, 2>(1).scan(std::vector<int>(1)) == "any");
  const auto& integers = ec::bundle_of<&window<int, 2>::scan>();
  CHECK(integers.name() == "forms::window<int, 2>::scan");
  CHECK(integers.find("scan_whole").requirements().at(1) == "v[0] < limit_");
}

}  // namespace
