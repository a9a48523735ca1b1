// The portable variants of ec::lib::sobel and ec::lib::prewitt.
#pragma once

#include <ec/lib/edges.hpp>

#include "variants/common/bands.hpp"
#include "variants/edges/pixel.hpp"

namespace ec::lib::detail {

inline void check_edges(edge_operator kind, gray_in in, gray_out out) {
  check_same_size(kind == edge_operator::sobel ? "sobel" : "prewitt", in, out);
}

inline void edges_in_bands(context& ctx, edge_operator kind, gray_in in, gray_out out) {
  check_edges(kind, in, out);
  const auto copy = keep_clear(in, out);
  filter_in_bands(ctx, in, out, 1, kind == edge_operator::sobel ? sobel : prewitt);
}

inline void edges_by_pixel(edge_operator kind, gray_in in, gray_out out) {
  check_edges(kind, in, out);
  const auto copy = keep_clear(in, out);
  for (std::size_t y = 0; y < in.height; ++y) {
    for (std::size_t x = 0; x < in.width; ++x) out(x, y) = edge_strength(in, kind, x, y);
  }
}

EC_VARIANT(sobel)
EC_REQUIRES(in.width* in.height >= 1 << 15, in.height >= 16, ec::cores(2))
EC_RANK(1)
inline void sobel_threads(context& ctx, gray_in in, gray_out out) {
  edges_in_bands(ctx, edge_operator::sobel, in, out);
}

EC_VARIANT(prewitt)
EC_REQUIRES(in.width* in.height >= 1 << 15, in.height >= 16, ec::cores(2))
EC_RANK(1)
inline void prewitt_threads(context& ctx, gray_in in, gray_out out) {
  edges_in_bands(ctx, edge_operator::prewitt, in, out);
}

EC_VARIANT(sobel)
EC_REFERENCE
inline void sobel_portable(gray_in in, gray_out out) {
  edges_by_pixel(edge_operator::sobel, in, out);
}

EC_VARIANT(prewitt)
EC_REFERENCE
inline void prewitt_portable(gray_in in, gray_out out) {
  edges_by_pixel(edge_operator::prewitt, in, out);
}

}  // namespace ec::lib::detail
