// The portable variants of ec::lib::filter2d.
#pragma once

#include <ec/lib/filter2d.hpp>
#include <utility>

#include "variants/common/bands.hpp"
#include "variants/filter2d/pixel.hpp"

namespace ec::lib::detail {

template <class T>
void check_filter(image_view<const T> in, image_view<T> out, matrix_view<const float> kernel) {
  check_same_size("filter2d", in, out);
  check_view("filter2d", "kernel", kernel);
  if (kernel.empty()) refuse("filter2d", "the kernel is empty");
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    for (std::size_t j = 0; j < kernel.columns; ++j) {
      if (std::isfinite(kernel(i, j))) continue;
      refuse("filter2d", "the weight at ({}, {}) is not finite", {i, j});
    }
  }
}

template <class T>
[[nodiscard]] auto admit_filter(image_view<const T>& in, image_view<T> out,
                                matrix_view<const float>& kernel) {
  check_filter(in, out, kernel);
  return std::pair(keep_clear(in, out), keep_clear(kernel, out));
}

template <class T>
EC_VARIANT(filter2d)
EC_REQUIRES(in.width* in.height >= 1 << 14, in.height / 8 > kernel.rows, ec::cores(2))
EC_RANK(2)
void filter2d_threads(context& ctx, image_view<const T> in, image_view<T> out,
                      matrix_view<const float> kernel) {
  const auto copies = admit_filter(in, out, kernel);
  filter_in_bands(
      ctx, in, out, kernel.rows / 2,
      [&](image_view<const T> band, image_view<T> result) { filter2d(band, result, kernel); });
}

template <class T>
EC_VARIANT(filter2d)
EC_REFERENCE
void filter2d_portable(image_view<const T> in, image_view<T> out, matrix_view<const float> kernel) {
  const auto copies = admit_filter(in, out, kernel);
  for (std::size_t y = 0; y < in.height; ++y) {
    for (std::size_t x = 0; x < in.width; ++x) out(x, y) = filtered_pixel(in, kernel, x, y);
  }
}

}  // namespace ec::lib::detail
