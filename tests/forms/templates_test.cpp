// Listed instances, with no generated header.
#include "tests/forms/templates.hpp"

#include <ec/introspect.hpp>

#include "tests/support/check.hpp"

namespace {

using namespace forms;
using test::has;
using test::joined;

template <class T>
std::string picked(std::size_t count) {
  const std::vector<T> values(count);
  return pick<T>(values);
}

TEST_CASE("an instance has the variants that fit it, and clauses see its arguments") {
  CHECK(picked<float>(15) == "any");
  CHECK(picked<float>(16) == "long");
  CHECK(picked<double>(8) == "long");
  CHECK(picked<float>(3) == "any");
  CHECK(picked<std::int16_t>(3) == "integers");
  CHECK(picked<float>(5) == "floats");
  CHECK(picked<double>(5) == "any");
  CHECK(pick<float>(nullptr, nullptr, true) == "range");
  CHECK(pick_none() == "any");
}

TEST_CASE("the variant that says more of an instance goes first") {
  CHECK(std::string{kind<int>(nullptr), kind<float>(nullptr), kind<char>(nullptr),
                    kind<long>(nullptr)} == "abcd");
}

TEST_CASE("an instance is a whole bundle") {
  const auto& doubles = ec::bundle_of<std::string(std::span<const double>, int), pick<double>>();
  CHECK(doubles.id() == "forms::pick<double>(std::span<const double>, int)");
  CHECK(doubles.metric() == "v.size() * sizeof(T)");
  CHECK(joined(doubles.variants()) == "pick_long pick_any");
  const std::vector<double> values(8);
  CHECK(doubles.explain({}, 0).str() == has("values.size() * sizeof(Element) >= 64 is false"));
  CHECK(doubles.call(doubles.find("pick_any"), values, 0) == "any");
  CHECK(doubles.resolve(values, 0)({}, 0) == "any");
}

TEST_CASE("instances of one signature are told apart by their arguments") {
  CHECK(shift<4>(1) == 16);
  CHECK(shift<8>(1) == 256);
  CHECK(shift<8, side::right>(512) == 2);
  CHECK(shift<4>(0) == 0);
  CHECK(shift<8>(0) == -8);
  CHECK(shift<8, side::right>(0) == 0);
  CHECK(shift<4>(7) == 777);
  CHECK(shift<8>(7) == 7 * 256);
  CHECK(ec::bundle_of<shift<8, side::right>>().name() == "forms::shift<8, forms::side::right>");
}

}  // namespace
