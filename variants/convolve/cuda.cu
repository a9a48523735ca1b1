#include <ec/cuda.hpp>

#include "variants/common/staging.hpp"
#include "variants/convolve/variants.hpp"

namespace ec::lib::detail {
namespace {

__global__ void convolve_kernel(const float* signal, const float* kernel, float* out,
                                std::size_t length, std::size_t taps) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < length) out[i] = convolved_sample(signal, length, kernel, taps, i);
}

}  // namespace

EC_VARIANT(convolve)
EC_REQUIRES(signal.size() >= 1 << 12, ec::cuda(2 * signal.size_bytes() + kernel.size_bytes()))
EC_RANK(-1)
void convolve_cuda(context& ctx, samples_in signal, samples_in kernel, samples_out out) {
  check_convolution(signal, kernel, out);
  const staged_output result(out, signal, kernel);
  ctx.cuda().run(convolve_kernel, out.size(), signal, kernel, ec::out(result.elements()),
                 signal.size(), kernel.size());
  result.deliver();
}

}  // namespace ec::lib::detail
