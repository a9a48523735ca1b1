#include <ec/cuda.hpp>

#include "scale.hpp"

__global__ void scale_kernel(float* v, std::size_t n, float factor) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= factor;
}

EC_VARIANT(scale)
EC_REQUIRES(v.size() >= 4096, ec::cuda(v.size_bytes()))
EC_RANK(1)
void scale_cuda(ec::context& ctx, std::span<float> v, float factor) {
  ctx.cuda().run(scale_kernel, v.size(), v, v.size(), factor);
}
