#include <ec/opencl.hpp>

#include "scale.hpp"

const ec::opencl_program program(R"(
  kernel void scale(global float* v, float factor) { v[get_global_id(0)] *= factor; }
)");

EC_VARIANT(scale)
EC_REQUIRES(v.size() >= 4096, ec::opencl(v.size_bytes()))
void scale_opencl(ec::context& ctx, std::span<float> v, float factor) {
  ctx.opencl().run(program, "scale", v.size(), v, factor);
}
