#pragma once

#include "variants/common/opencl_image.hpp"
#include "variants/median_filter/variants.hpp"

namespace ec::lib::detail {

inline const opencl_program median_program(EC_LIB_OPENCL_IMAGE R"(
  // Finds the median a bit at a time, which needs no array and no branch on the pixels.
  kernel void median(IMAGES(uchar, uchar), int reach) {
    FIND_PIXEL;
    int found = 0;
    for (int bit = 128; bit != 0; bit /= 2) {
      int below = 0;
      for (int dy = -reach; dy <= reach; ++dy) {
        for (int dx = -reach; dx <= reach; ++dx) below += AT(dx, dy) < found + bit;
      }
      found += below <= 2 * reach * (reach + 1) ? bit : 0;
    }
    out[y * width + x] = found;
  })");

EC_VARIANT(median_filter)
EC_REQUIRES(in.width* in.height >= 1 << 12, window <= 15, ec::opencl(2 * bytes_in(in)))
EC_RANK(-1)
inline void median_opencl(context& ctx, gray_in in, gray_out out, int window) {
  check_median(in, out, window);
  run_on_pixels(ctx.opencl(), median_program, "median", in, staged_output(out, in), window / 2);
}

}  // namespace ec::lib::detail
