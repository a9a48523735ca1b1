#include "benchmarks/learning/work.hpp"

#include <algorithm>
#include <tuple>

namespace work {

[[gnu::noinline]] void take_steps(std::size_t count) {
  for (std::uint64_t x = 3; count != 0; --count) asm volatile("" : "+r"(x *= x));
}

#define VARIANT(bundle, name, position, taken) \
  EC_VARIANT(bundle)                           \
  EC_RANK(-(position))                         \
  int name(std::size_t n, [[maybe_unused]] bool has_changed) { return take_steps(taken), position; }
#define USUAL_VARIANTS(bundle)                      \
  VARIANT(bundle, bundle##_a, 0, costs[0].steps(n)) \
  VARIANT(bundle, bundle##_b, 1, costs[1].steps(n)) \
  VARIANT(bundle, bundle##_c, 2, costs[2].steps(n)) \
  VARIANT(bundle, bundle##_d, 3, (has_changed ? changed_cost : costs[3]).steps(n))

USUAL_VARIANTS(job)
USUAL_VARIANTS(trap)
VARIANT(trap, trap_slow, 4,
        100 * std::min({costs[0].steps(n), costs[1].steps(n), costs[2].steps(n)}))

/// For the offline plan alone.
EC_ADAPTER(job)
auto any_size(std::size_t n) { return std::tuple(n, false); }
EC_CHECK(job)
bool any_position(int /*expected*/, int /*actual*/) { return true; }

#define SLOW_AND_EMPTY(bundle)                                       \
  EC_VARIANT(bundle)                                                 \
  EC_RANK(1)                                                         \
  int bundle##_slow(std::size_t n) { return take_steps(n + 50), 0; } \
  EC_VARIANT(bundle)                                                 \
  int bundle##_empty(std::size_t /*n*/) { return 0; }

SLOW_AND_EMPTY(learned)
SLOW_AND_EMPTY(planned)

#define ADAPTER(bundle) \
  EC_ADAPTER(bundle)    \
  auto bundle##_size(std::size_t n) { return std::tuple(n); }

ADAPTER(planned)
ADAPTER(few)
ADAPTER(many)

}  // namespace work
