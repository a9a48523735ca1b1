#include "tests/opencl/bundles.hpp"

#include <ec/opencl.hpp>

// The variants name parameters for their clauses' sake.
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace on_cl {

const ec::opencl_program program(R"(
  kernel void saxpy(float a, global const float* x, global float* y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
  }
  kernel void add(global const float* a, global const float* b, global float* sum) {
    sum[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
  }
)");

EC_VARIANT(holding)
EC_REQUIRES(ec::opencl({.memory = memory, .fp64 = true, .gpu = gpu}))
bool holding_device(ec::context& ctx, std::size_t memory, bool gpu,
                    const std::function<void(ec::context&)>& inside) {
  return inside(ctx), true;
}
EC_VARIANT(holding)
bool holding_host(std::size_t memory, bool gpu, const std::function<void(ec::context&)>& inside) {
  return false;
}

EC_VARIANT(saxpy)
EC_REQUIRES(ec::opencl(2 * x.size_bytes()))
bool saxpy_device(ec::context& ctx, float a, std::span<const float> x, std::span<float> y) {
  ctx.opencl().run(program, "saxpy", x.size(), a, x, y);
  return true;
}
EC_VARIANT(saxpy)
bool saxpy_host(float a, std::span<const float> x, std::span<float> y) {
  for (std::size_t i = 0; i < x.size(); ++i) y[i] += a * x[i];
  return false;
}

EC_VARIANT(add)
EC_REQUIRES(ec::opencl())
ec::buffer<float> add_device(ec::context& ctx, ec::buffer_view<const float> a,
                             ec::buffer_view<const float> b) {
  ec::buffer<float> sum(a.size());
  ctx.opencl().run(program, "add", a.size(), a, b, ec::out(sum));
  return sum;
}
EC_VARIANT(add)
ec::buffer<float> add_host(ec::buffer_view<const float> a, ec::buffer_view<const float> b) {
  ec::buffer<float> sum(a.size());
  std::ranges::transform(a.read(), b.read(), sum.overwrite().begin(), std::plus{});
  return sum;
}

}  // namespace on_cl
