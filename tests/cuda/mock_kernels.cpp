// kernels.cu for the mock runtime, in which a kernel is a host function over all the items.
#include <ec/cuda.hpp>

#include "tests/cuda/bundles.hpp"
#include "tests/cuda/mock_runtime.hpp"

namespace on_cuda {
namespace {

void saxpy_kernel(std::size_t n, float a, const float* x, float* y) {
  for (std::size_t i = 0; i < std::min(n, mock_cuda::state.threads); ++i) y[i] += a * x[i];
}

void add_kernel(std::size_t n, const float* a, const float* b, float* sum) {
  for (std::size_t i = 0; i < std::min(n, mock_cuda::state.threads); ++i) sum[i] = a[i] + b[i];
}

}  // namespace

EC_VARIANT(saxpy)
EC_REQUIRES(ec::cuda(2 * x.size_bytes()))
int saxpy_device(ec::context& ctx, float a, std::span<const float> x, std::span<float> y) {
  ctx.cuda().run(mock_cuda::registered(saxpy_kernel), x.size(), x.size(), a, x, y);
  return ctx.cuda().ordinal();
}

EC_VARIANT(add)
EC_REQUIRES(ec::cuda())
ec::buffer<float> add_device(ec::context& ctx, const ec::buffer<float>& a,
                             const ec::buffer<float>& b) {
  ec::buffer<float> sum(a.size());
  ctx.cuda().run(mock_cuda::registered(add_kernel), a.size(), a.size(), a, b, ec::out(sum));
  return sum;
}

EC_VARIANT(increment)
EC_REQUIRES(ec::cuda())
int increment_device(ec::context& ctx, ec::buffer<float>& v) {
  ec::cuda_job job(ctx.cuda());
  const auto [there] = job.map(v);
  for (float& x : std::span(there.data(), there.size)) ++x;
  job.commit();
  return ctx.cuda().ordinal();
}

}  // namespace on_cuda
