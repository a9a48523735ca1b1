#pragma once

#include <ec/opencl.hpp>

#include "variants/common/staging.hpp"
#include "variants/convolve/variants.hpp"

namespace ec::lib::detail {

inline const opencl_program convolve_program(R"(
  kernel void convolve(global const float* signal, global const float* weights, global float* out,
                       long length, long taps) {
    const long i = get_global_id(0);
    if (i >= length) return;
    float sum = 0;
    for (long j = 0; j < taps; ++j) {
      sum += weights[j] * signal[clamp(i + (taps - 1) / 2 - j, 0L, length - 1)];
    }
    out[i] = sum;
  })");

EC_VARIANT(convolve)
EC_REQUIRES(signal.size() >= 1 << 12, ec::opencl(2 * signal.size_bytes() + kernel.size_bytes()))
EC_RANK(-1)
inline void convolve_opencl(context& ctx, samples_in signal, samples_in kernel, samples_out out) {
  check_convolution(signal, kernel, out);
  const staged_output result(out, signal, kernel);
  ctx.opencl().run(convolve_program, "convolve", work_size(out.size()).in_groups_of(128), signal,
                   kernel, ec::out(result.elements()), signal.size(), kernel.size());
  result.deliver();
}

}  // namespace ec::lib::detail
