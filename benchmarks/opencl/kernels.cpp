#include "benchmarks/opencl/kernels.hpp"

const ec::opencl_program kernels(R"(
  kernel void scale_into(float a, global const float* x, global float* y) { y[get_global_id(0)] = a * x[get_global_id(0)]; }
  kernel void saxpy(float a, global const float* x, global float* y) { y[get_global_id(0)] += a * x[get_global_id(0)]; }
)");

// There are no host variants, so a failure cannot pass for speed.

EC_VARIANT(scale_into)
EC_REQUIRES(ec::opencl(2 * x.size_bytes()))
void scale_into_opencl(ec::context& ctx, float a, std::span<const float> x, std::span<float> y) {
  ctx.opencl().run(kernels, "scale_into", x.size(), a, x, ec::out(y));
}

EC_VARIANT(saxpy)
EC_REQUIRES(ec::opencl(2 * x.size_bytes()))
void saxpy_opencl(ec::context& ctx, float a, std::span<const float> x, std::span<float> y) {
  ctx.opencl().run(kernels, "saxpy", x.size(), a, x, y);
}

EC_VARIANT(first_device)
EC_REQUIRES(ec::opencl())
ec::opencl_device* first_device_found(ec::context& ctx) { return &ctx.opencl(); }

EC_VARIANT(first_device)
ec::opencl_device* first_device_missing() { return nullptr; }
