#include "tests/planning/steered.hpp"

#include <ec/context.hpp>

#include "tests/support/widgets.hpp"

#define NAMED(name, ...) \
  std::string name(__VA_ARGS__) { return #name; }

namespace steered {

// In static order.
#define FIVE_VARIANTS(bundle)                         \
  namespace of_##bundle {                             \
    EC_VARIANT(bundle)                                \
    EC_RANK(4)                                        \
    EC_REQUIRES(n <= 100)                             \
    NAMED(small, [[maybe_unused]] std::size_t n, int) \
    EC_VARIANT(bundle)                                \
    EC_RANK(3)                                        \
    EC_REQUIRES(k == 3)                               \
    NAMED(three, std::size_t, [[maybe_unused]] int k) \
    EC_VARIANT(bundle)                                \
    EC_RANK(2)                                        \
    EC_REQUIRES(n > 9, ec::setting("power") != "low") \
    NAMED(wide, [[maybe_unused]] std::size_t n, int)  \
    EC_VARIANT(bundle)                                \
    EC_RANK(1)                                        \
    EC_REQUIRES(ec::resource("dma"))                  \
    NAMED(dma, std::size_t, int)                      \
    EC_VARIANT(bundle)                                \
    NAMED(plain, std::size_t, int)                    \
  }

FIVE_VARIANTS(tabled)
FIVE_VARIANTS(keyed)

EC_VARIANT(chained)
EC_REQUIRES(s != nullptr, s->rows < 50)
NAMED(few, [[maybe_unused]] const shape* s)
EC_VARIANT(chained)
NAMED(many, const shape*)

EC_VARIANT(real)
NAMED(dense, double)
EC_VARIANT(real)
NAMED(sparse, double)

EC_VARIANT(own)
EC_METRIC(m)
NAMED(by_m, std::size_t, [[maybe_unused]] std::size_t m)
EC_VARIANT(own)
NAMED(by_n, std::size_t, std::size_t)

EC_VARIANT(leasing)
EC_RANK(2)
EC_REQUIRES(ec::cores(2))
std::string threads(ec::context& ctx, std::size_t /*n*/) {
  return "threads " + std::to_string(ctx.cores());
}
EC_VARIANT(leasing)
EC_RANK(1)
EC_REQUIRES(widget())
std::string offloaded(ec::context& ctx, std::size_t /*n*/) { return ctx.device("widget").name(); }
EC_VARIANT(leasing)
NAMED(serial, std::size_t)

EC_VARIANT(sure)
EC_REQUIRES(n > 0)
int positive(int n) noexcept { return n; }
EC_VARIANT(sure)
int anything(int /*n*/) noexcept { return -1; }

}  // namespace steered
