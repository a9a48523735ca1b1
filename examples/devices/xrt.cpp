#include <ec/xrt.hpp>

#include "scale.hpp"

// The kernel is in hls_kernel.cpp.
EC_VARIANT(scale)
EC_REQUIRES(v.size() >= 4096, ec::xrt("scale"))
EC_RANK(1)
void scale_xrt(ec::context& ctx, std::span<float> v, float factor) {
  ctx.xrt().run("scale", v, std::uint64_t{v.size()}, factor);
}
