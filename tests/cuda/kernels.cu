#include <ec/cuda.hpp>

#include "tests/cuda/bundles.hpp"

namespace on_cuda {

__device__ std::size_t item() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__global__ void saxpy_kernel(std::size_t n, float a, const float* x, float* y) {
  if (item() < n) y[item()] += a * x[item()];
}

__global__ void add_kernel(std::size_t n, const float* a, const float* b, float* sum) {
  if (item() < n) sum[item()] = a[item()] + b[item()];
}

__global__ void increment_kernel(float* v) { v[item()] += 1; }

EC_VARIANT(saxpy)
EC_REQUIRES(ec::cuda(2 * x.size_bytes()))
int saxpy_device(ec::context& ctx, float a, std::span<const float> x, std::span<float> y) {
  struct operands {
    float a;
    std::span<const float> x;
    std::span<float> y;
  };
  ctx.cuda().run(saxpy_kernel, x.size(), x.size(), operands{a, x, y});
  return ctx.cuda().ordinal();
}

EC_VARIANT(add)
EC_REQUIRES(ec::cuda())
ec::buffer<float> add_device(ec::context& ctx, const ec::buffer<float>& a,
                             const ec::buffer<float>& b) {
  ec::buffer<float> sum(a.size());
  ctx.cuda().run(add_kernel, a.size(), a.size(), a, b, ec::out(sum));
  return sum;
}

EC_VARIANT(increment)
EC_REQUIRES(ec::cuda())
int increment_device(ec::context& ctx, ec::buffer<float>& v) {
  ec::cuda_job job(ctx.cuda());
  const auto [there] = job.map(v);
  increment_kernel<<<static_cast<unsigned>(v.size()), 1, 0, ctx.cuda().stream()>>>(there.data());
  job.commit();
  return ctx.cuda().ordinal();
}

}  // namespace on_cuda
