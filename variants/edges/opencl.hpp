#pragma once

#include "variants/common/opencl_image.hpp"
#include "variants/edges/variants.hpp"

namespace ec::lib::detail {

inline const opencl_program edges_program(EC_LIB_OPENCL_IMAGE R"(
  kernel void edges(IMAGES(uchar, uchar), int middle) {
    FIND_PIXEL;
    const int falling = AT(1, 1) - AT(-1, -1), rising = AT(1, -1) - AT(-1, 1);
    const int across = falling + rising + middle * (AT(1, 0) - AT(-1, 0));
    const int down = falling - rising + middle * (AT(0, 1) - AT(0, -1));
    out[y * width + x] = convert_uchar_sat(abs(across) + abs(down));
  })");

inline void edges_on(opencl_device& device, edge_operator kind, gray_in in, gray_out out) {
  check_edges(kind, in, out);
  run_on_pixels(device, edges_program, "edges", in, staged_output(out, in), kind);
}

EC_VARIANT(sobel)
EC_REQUIRES(in.width* in.height >= 1 << 12, ec::opencl(2 * bytes_in(in)))
EC_RANK(-1)
inline void sobel_opencl(context& ctx, gray_in in, gray_out out) {
  edges_on(ctx.opencl(), edge_operator::sobel, in, out);
}

EC_VARIANT(prewitt)
EC_REQUIRES(in.width* in.height >= 1 << 12, ec::opencl(2 * bytes_in(in)))
EC_RANK(-1)
inline void prewitt_opencl(context& ctx, gray_in in, gray_out out) {
  edges_on(ctx.opencl(), edge_operator::prewitt, in, out);
}

}  // namespace ec::lib::detail
