#include "tests/forms/targets.hpp"

#include <array>
#include <cassert>

#define BIAS (base + 1)

namespace {

constexpr int base = 9;
constexpr std::array weights{1, 2, 3};

struct term {
  int value;
  [[nodiscard]] int times(int weight) const { return value * weight; }
};

template <class T>
T weight_at(std::size_t i) {
  return weights[i % weights.size()];
}

}  // namespace

namespace forms {

EC_VARIANT(weigh)
EC_TARGETS()
int weigh_loop(std::span<const int> v) {
  assert(v.size() < 1000);
  int sum = BIAS;
  for (std::size_t i = 0; i < v.size(); ++i) sum += term{v[i]}.times(weight_at<int>(i));
  return sum;
}

EC_VARIANT(weigh)
EC_RANK(1)
EC_REQUIRES(v.empty())
int weigh_nothing([[maybe_unused]] std::span<const int> v) { return BIAS; }

EC_VARIANT(ranged)
std::string_view ranged_any(int /*n*/) { return "any"; }

EC_VARIANT(ranged)
EC_REQUIRES(n > 0)
std::string_view ranged_positive([[maybe_unused]] int n) { return "positive"; }

EC_VARIANT(ranged)
EC_REQUIRES(n > 99)
std::string_view ranged_large([[maybe_unused]] int n) { return "large"; }

EC_VARIANT(ranged)
EC_REQUIRES(n == -1, ec::setting("mood") != "shy")
std::string_view ranged_moody([[maybe_unused]] int n) { return "moody"; }

EC_VARIANT(ranged)
EC_REQUIRES(n == -2, ec::cores(1))
std::string_view ranged_leasing([[maybe_unused]] int n) { return "leasing"; }

}  // namespace forms
