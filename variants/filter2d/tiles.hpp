// The tiles of the filter by Fourier transforms, and when those pay.
#pragma once

#include <algorithm>
#include <cmath>
#include <ec/lib/views.hpp>

#include "variants/common/scratch.hpp"
#include "variants/filter2d/separable.hpp"

namespace ec::lib::detail {

/// A tile is two strips side by side, the real and the imaginary parts of one transform.
inline constexpr std::size_t strip_width = 128;

struct tile_choice {
  /// A power of four.
  std::size_t height = 0;
  /// Of the whole image, in what a tap of the direct filter takes for a pixel.
  double cost = INFINITY;
};

inline tile_choice tiles_for(std::size_t width, std::size_t height,
                             matrix_view<const float> kernel) {
  tile_choice best;
  for (std::size_t size = 64; size <= 1024; size *= 4) {
    if (size < kernel.rows + (kernel.rows / 4)) continue;
    const std::size_t hop = size - kernel.rows + 1;
    const std::size_t transformed = round_up(height, hop) / hop * size;
    // The larger a tile, the further from the core it lies.
    const double for_each =
        (1.6 * static_cast<double>(kernel.columns)) + 24 + (static_cast<double>(size) / 32);
    const double cost = for_each * static_cast<double>(transformed) *
                        static_cast<double>(round_up(width, 2 * strip_width));
    if (cost < best.cost) best = {size, cost};
  }
  return best;
}

template <class T>
bool suits_transforms(image_view<const T> in, matrix_view<const float> kernel) {
  if (kernel.rows * kernel.columns <= 49 || kernel.data == nullptr ||
      kernel.stride < kernel.columns || is_large_box(kernel) || is_separable(kernel))
    return false;
  double taps = 0;
  double gain = 0;
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    for (std::size_t j = 0; j < kernel.columns; ++j) {
      taps += kernel(i, j) != 0 ? 1 : 0;
      gain += std::abs(kernel(i, j));
    }
  }
  // Bytes are not checked afterwards. Up to this gain, the error is a thousandth of a level.
  if (std::is_integral_v<T> && !(gain <= 16)) return false;
  return tiles_for(in.width, in.height, kernel).cost <
         taps * static_cast<double>(in.width) * static_cast<double>(in.height);
}

}  // namespace ec::lib::detail
