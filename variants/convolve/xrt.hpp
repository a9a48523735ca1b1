#pragma once

#include <ec/xrt.hpp>

#include "variants/common/staging.hpp"
#include "variants/convolve/hls_kernel.hpp"
#include "variants/convolve/variants.hpp"

namespace ec::lib::detail {

EC_VARIANT(convolve)
EC_REQUIRES(signal.size() >= 1 << 12, kernel.size() <= hls_taps, ec::xrt("ec_convolve"))
EC_RANK(-1)
inline void convolve_xrt(context& ctx, samples_in signal, samples_in kernel, samples_out out) {
  check_convolution(signal, kernel, out);
  const staged_output result(out, signal, kernel);
  ctx.xrt().run("ec_convolve", signal, kernel, ec::out(result.elements()),
                std::uint64_t{signal.size()}, std::uint64_t{kernel.size()});
  result.deliver();
}

}  // namespace ec::lib::detail
