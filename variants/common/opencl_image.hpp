// For OpenCL kernels that make one pixel each.
#pragma once

#include <ec/opencl.hpp>

#include "variants/common/staging.hpp"

/// The start of such a kernel's source. Its first parameters are `IMAGES(In, Out)`, and its body
/// starts with `FIND_PIXEL`. `AT(dx, dy)` is a neighbour, with replicated borders.
#define EC_LIB_OPENCL_IMAGE                                                                 \
  "#define IMAGES(In, Out) global const In* in, global Out* out, long width, long height\n" \
  "#define FIND_PIXEL const long x = get_global_id(0), y = get_global_id(1); "              \
  "if (x >= width || y >= height) return\n"                                                 \
  "#define AT(dx, dy) "                                                                     \
  "in[clamp(y + (dy), 0L, height - 1) * width + clamp(x + (dx), 0L, width - 1)]\n"

namespace ec::lib::detail {

/// `width` and `height` are those of `out`.
template <class In, class Out, class... Others>
void run_on_pixels(opencl_device& device, const opencl_program& program, std::string_view kernel,
                   image_view<const In> in, const staged_output<image_view<Out>>& out,
                   const Others&... others) {
  const image_view<Out> shape = out.view();
  device.run(program, kernel, work_size(shape.width, shape.height).in_groups_of(32, 4),
             staged_input(in).elements(), ec::out(out.elements()), shape.width, shape.height,
             others...);
  out.deliver();
}

}  // namespace ec::lib::detail
