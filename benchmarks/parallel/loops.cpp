#include "benchmarks/parallel/loops.hpp"

EC_VARIANT(empty_loop)
EC_REQUIRES(ec::cores(2, 2))
bool empty_loop_threads(ec::context& ctx, std::size_t n) {
  ctx.parallel_for(n, [](std::size_t, std::size_t) {});
  return true;
}

EC_VARIANT(empty_loop)
bool empty_loop_none(std::size_t /*n*/) { return false; }

EC_VARIANT(on_two_cores)
EC_REQUIRES(ec::cores(2, 2))
bool two_cores_held(ec::context& ctx, const std::function<void(ec::context&)>& inside) {
  return inside(ctx), true;
}

EC_VARIANT(on_two_cores)
bool two_cores_missed(const std::function<void(ec::context&)>& /*inside*/) { return false; }
