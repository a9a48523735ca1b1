// The portable variants of ec::lib::filter2d.
#pragma once

#include <ec/lib/filter2d.hpp>
#include <utility>

#include "variants/common/bands.hpp"
#include "variants/filter2d/pixel.hpp"
#include "variants/filter2d/separable.hpp"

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

/// Whether rows are too short for vectors. The more weights, the less two transpositions matter.
template <class T>
bool is_too_narrow(image_view<const T> in, matrix_view<const float> kernel) {
  if (in.height < 4 * std::max<std::size_t>(in.width, 32)) return false;
  return in.width < 24 ||
         (in.width < 96 && kernel.rows * kernel.columns >= 49 && !is_separable(kernel));
}

template <class From, class To>
void copy_transposed(From from, To to) {
  constexpr std::size_t side = 64;
  for (std::size_t top = 0; top < from.height; top += side) {
    for (std::size_t x = 0; x < from.width; ++x) {
      for (std::size_t y = top; y < std::min(top + side, from.height); ++y) to(y, x) = from(x, y);
    }
  }
}

/// In bands that stay in the cache, each with the rows that it reads on either side.
template <class T>
EC_VARIANT(filter2d)
EC_REQUIRES(is_too_narrow(in, kernel))
EC_RANK(4)
void filter2d_transposed(image_view<const T> in, image_view<T> out,
                         matrix_view<const float> kernel) {
  const auto copies = admit_filter(in, out, kernel);
  const scratch<float> weights(kernel.rows * kernel.columns);
  copy_transposed(as_image(kernel), image_view<float>{weights.data(), kernel.rows, kernel.columns});
  const std::size_t reach = kernel.rows / 2;
  const std::size_t band = round_up(16 * reach + 1, 1024) - (2 * reach);
  const std::size_t pitch = std::min(band + (2 * reach), in.height) + 16;
  const scratch<T> room(2 * pitch * in.width);
  for (std::size_t y = 0; y < in.height; y += band) {
    const std::size_t count = std::min(band, in.height - y);
    const std::size_t top = y - std::min(y, reach);
    const image_view<T> given{room.data(), std::min(y + count + reach, in.height) - top, in.width,
                              pitch};
    const image_view<T> made{given.row(in.width), given.width, in.width, pitch};
    copy_transposed(in.part(0, top, in.width, given.width), given);
    filter2d(given, made, {weights.data(), kernel.columns, kernel.rows});
    copy_transposed(made.part(y - top, 0, count, in.width), out.part(0, y, in.width, count));
  }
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
