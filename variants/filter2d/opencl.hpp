#pragma once

#include "variants/common/opencl_image.hpp"
#include "variants/filter2d/variants.hpp"

namespace ec::lib::detail {

inline constexpr const char* filter_source = EC_LIB_OPENCL_IMAGE R"(
  kernel void filter(IMAGES(PIXEL, PIXEL), global const float* weights, long rows, long columns) {
    FIND_PIXEL;
    float sum = 0;
    for (long i = 0; i < rows; ++i) {
      for (long j = 0; j < columns; ++j) {
        const float weight = weights[i * columns + j];
        if (weight != 0) sum += weight * AT(j - columns / 2, i - rows / 2);
      }
    }
    out[y * width + x] = NARROW(sum);
  })";

inline const opencl_program filter_on_bytes(filter_source,
                                            "-DPIXEL=uchar -DNARROW=convert_uchar_sat_rte");
inline const opencl_program filter_on_floats(filter_source, "-DPIXEL=float -DNARROW=convert_float");

template <class T>
EC_VARIANT(filter2d)
EC_REQUIRES(in.width* in.height >= 1 << 12, ec::opencl(2 * bytes_in(in) + bytes_in(kernel)))
EC_RANK(-1)
void filter2d_opencl(context& ctx, image_view<const T> in, image_view<T> out,
                     matrix_view<const float> kernel) {
  check_filter(in, out, kernel);
  run_on_pixels(ctx.opencl(), std::is_integral_v<T> ? filter_on_bytes : filter_on_floats, "filter",
                in, staged_output(out, in, kernel), staged_input(kernel).elements(), kernel.rows,
                kernel.columns);
}

}  // namespace ec::lib::detail
