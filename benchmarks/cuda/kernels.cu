#include <cstdlib>
#include <ec/cuda.hpp>

#include "benchmarks/cuda/kernels.hpp"

__global__ void saxpy_kernel(std::size_t n, float a, const float* x, float* y) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

EC_VARIANT(saxpy)
EC_REQUIRES(ec::cuda())
void saxpy_cuda(ec::context& ctx, float a, std::span<const float> x, std::span<float> y) {
  ctx.cuda().run(saxpy_kernel, x.size(), x.size(), a, x, y);
}

void saxpy_by_hand(float a, std::span<const float> x, std::span<float> y, float* x_there,
                   float* y_there) {
  cudaStream_t stream = cudaStreamPerThread;
  cudaMemcpyAsync(x_there, x.data(), x.size_bytes(), cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(y_there, y.data(), y.size_bytes(), cudaMemcpyHostToDevice, stream);
  saxpy_kernel<<<static_cast<unsigned>((x.size() + 255) / 256), 256, 0, stream>>>(x.size(), a,
                                                                                  x_there, y_there);
  cudaMemcpyAsync(y.data(), y_there, y.size_bytes(), cudaMemcpyDeviceToHost, stream);
  if (cudaStreamSynchronize(stream) != cudaSuccess) std::abort();
}
