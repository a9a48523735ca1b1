#include "tests/forms/templates.hpp"

namespace forms {

EC_VARIANT(pick)
EC_RANK(2)
EC_REQUIRES(v.size() == 5)
std::string pick_floats([[maybe_unused]] std::span<const float> v, int /*unused*/) {
  return "floats";
}

/// For an instance that is not listed.
EC_VARIANT(pick)
EC_RANK(2)
EC_REQUIRES(v.size() == 5)
std::string pick_longs([[maybe_unused]] std::span<const long> v, int /*unused*/) { return "longs"; }

EC_VARIANT(shift<4>)
EC_RANK(1)
EC_REQUIRES(n == 7)
int shift_seven([[maybe_unused]] int n) { return 777; }

}  // namespace forms
