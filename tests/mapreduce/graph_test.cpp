// What is printed for devices.
#include <ec/mapreduce.hpp>

#include "tests/support/check.hpp"

namespace mr = ec::mr;
using test::has;

namespace {

std::array<float, 4> input{1, 2, 3, 4};
std::array<float, 4> output{};

std::string source_for(const auto& body) {
  return mr::device_source(input | mr::map(body) | mr::store(output));
}

std::size_t occurrences(const std::string& text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace

TEST_CASE("constants are folded, equal expressions are one, and what is not used is left out") {
  const std::string plain = source_for([](auto x) { return mr::sqrt(x + 6.5F); });
  CHECK(plain == has("t0 + 6.5f"));
  CHECK(source_for([](auto x) {
          const decltype(x) six = decltype(x){2} * 3;
          [[maybe_unused]] const auto unused = mr::exp(x);
          const auto root = mr::sqrt((x * 1 / 1 - 0) + (six + 0.5F));
          return mr::select(x > 0, root, mr::select(six > 5, mr::sqrt(6.5F + x), x));
        }) == plain);
}

TEST_CASE("nothing is simplified that would change a bit") {
  CHECK(source_for([](auto x) { return x + 0.0F; }) == has("t0 + 0.0f"));
  CHECK(source_for([](auto x) { return x * 0; }) == has("t0 * 0.0f"));
  CHECK(source_for([](auto x) { return x - -INFINITY; }) == has("t0 - as_float(4286578688u)"));
}

TEST_CASE("a captured number is an argument, so another value needs no new kernel") {
  const auto scaling = [](float factor) {
    return source_for([factor](auto x) { return x * factor; });
  };
  CHECK(scaling(1) == scaling(2.5F));
}

TEST_CASE("stages fuse, also across descriptions, into one loop with no array between them") {
  const auto first = input | mr::map([](auto x) { return x + 1; }) | mr::store(output);
  const auto second =
      mr::from(first) | mr::filter([](auto x) { return x > 2; }) | mr::reduce(mr::sum);
  const std::string source = mr::device_source(second);
  CHECK(occurrences(source, "for (") == 1);
  CHECK(occurrences(source, "char* a") == 2);  // The input, and the partial sums.
  CHECK(mr::evaluate(second) == 12);
  CHECK(output[0] == 0);
}

TEST_CASE("what a nested loop does not change is computed before it") {
  const std::string source = source_for([](auto x) {
    return mr::sum(mr::indices(9) | mr::map([&](auto j) { return mr::exp(x) * j; }));
  });
  CHECK(source.find("exp(") < source.rfind("for ("));
  CHECK(occurrences(source, "for (") == 2);
}

TEST_CASE("a long chain is printed, and one past the limit is refused") {
  const auto chain = [](int length) {
    return source_for([length](auto x) {
      for (int i = 0; i < length; ++i) x = mr::sqrt(x);
      return x;
    });
  };
  CHECK(occurrences(chain(30'000), "sqrt(") == 30'000);
  CHECK(test::message_of<ec::declined>([&] { chain(1'000'000'000); }) ==
        has("more than 32768 operations"));
}

TEST_CASE(
    "a body may take a pair by name, be a reducer, or name a constant that it does not capture") {
  const std::array<std::pair<int, int>, 2> pairs{{{1, 2}, {4, 3}}};
  CHECK(mr::sum(pairs | mr::map([](std::pair<int, int> each) { return each.second; })) == 5);
  CHECK(mr::sum(pairs | mr::map(mr::max)) == 6);
  [[maybe_unused]] constexpr float half = 0.5F;
  CHECK(source_for([](auto x) { return x * half; }) == has("* 0.5f"));
}

TEST_CASE("argmin finds an element that equals its identity, also by key") {
  const std::array<std::pair<int, float>, 2> keyed{{{1, INFINITY}, {1, INFINITY}}};
  CHECK(mr::argmin(keyed | mr::map([](int, float value) { return value; })).index == 0);
  std::array<mr::located<float, int>, 2> least{};
  mr::evaluate(keyed | mr::reduce_by_key(mr::argmin, least));
  CHECK(least[0].index == -1);
  CHECK(least[1].index == 0);
}
