#pragma once

#include "variants/common/opencl_image.hpp"
#include "variants/match_template/variants.hpp"

namespace ec::lib::detail {

inline const opencl_program match_program(EC_LIB_OPENCL_IMAGE R"(
  kernel void score(IMAGES(uchar, uint), global const uchar* pattern, long across, long down) {
    FIND_PIXEL;
    uint sum = 0;
    for (long i = 0; i < down; ++i) {
      global const uchar* row = in + (y + i) * (width + across - 1) + x;
      for (long j = 0; j < across; ++j) sum += abs(row[j] - pattern[i * across + j]);
    }
    out[y * width + x] = sum;
  })");

EC_VARIANT(match_template)
EC_REQUIRES(scores.width* scores.height >= 1 << 10)
EC_REQUIRES(ec::opencl(bytes_in(image) + bytes_in(pattern) + bytes_in(scores)))
EC_RANK(-1)
inline void match_opencl(context& ctx, gray_in image, gray_in pattern, score_map scores) {
  check_match(image, pattern, scores);
  run_on_pixels(ctx.opencl(), match_program, "score", image, staged_output(scores, image, pattern),
                staged_input(pattern).elements(), pattern.width, pattern.height);
}

}  // namespace ec::lib::detail
