#include "tests/planning/learned.hpp"

#include <stdexcept>

#include "base/clock.hpp"

namespace learned {
namespace {

char ran(char name, bool is_slow, double seconds = 100e-6) {
  ++runs;
  const double end = is_slow != is_flipped ? ec::detail::now() + seconds : 0;
  while (ec::detail::now() < end) continue;
  return name;
}

}  // namespace

EC_VARIANT(by_size)
EC_RANK(1)
char size_a(int n) { return ran('a', n >= 100); }
EC_VARIANT(by_size)
char size_b(int n) { return ran('b', n < 100); }
EC_VARIANT(by_size)
EC_REQUIRES(n == 7)
char size_c(int n) { return ran(n == 7 ? 'c' : '!', true); }
EC_VARIANT(by_size)
EC_REQUIRES(ec::setting("d") == "on")
char size_d(int /*n*/) { return ran('d', true); }

EC_VARIANT(by_key)
EC_RANK(1)
char key_a(int /*n*/, double key) { return ran('a', static_cast<int>(key) % 2 != 0); }
EC_VARIANT(by_key)
char key_b(int /*n*/, double key) { return ran('b', static_cast<int>(key) % 2 == 0); }

EC_VARIANT(unreliable)
EC_RANK(2)
char unreliable_a(int /*n*/, bool /*throws*/) { return ran('a', true, 400e-6); }
EC_VARIANT(unreliable)
EC_RANK(1)
EC_MAY_DECLINE
char unreliable_b(int /*n*/, bool throws) {
  if (throws) throw std::runtime_error("b");
  throw ec::declined();
}
EC_VARIANT(unreliable)
char unreliable_z(int /*n*/, bool /*throws*/) { return ran('z', true, 20e-6); }

#define BY_SIGN(position, ...)     \
  EC_VARIANT(by_sign)              \
  __VA_ARGS__ EC_RANK(-(position)) \
  char by_sign_##position(double /*n*/, [[maybe_unused]] int sign) { return position; }
BY_SIGN(0, EC_REQUIRES(sign > 0))
BY_SIGN(1, EC_REQUIRES(sign > 0))
BY_SIGN(2, EC_REQUIRES(sign > 0))
BY_SIGN(3, EC_REQUIRES(sign != 0))
BY_SIGN(4, )

EC_VARIANT(simulated)
EC_RANK(2)
char simulated_0(double /*n*/) { return 0; }
EC_VARIANT(simulated)
EC_RANK(1)
char simulated_1(double /*n*/) { return 1; }
EC_VARIANT(simulated)
EC_REFERENCE
char simulated_2(double /*n*/) { return 2; }

}  // namespace learned
