// The definition of one pixel of ec::lib::filter2d.
#pragma once

#include <cmath>
#include <ec/lib/views.hpp>

#include "variants/common/border.hpp"

namespace ec::lib::detail {

template <class T>
EC_LIB_ANYWHERE T filtered_pixel(image_view<const T> in, matrix_view<const float> kernel,
                                 std::size_t x, std::size_t y) {
  float sum = 0;
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    const T* row = in.data + (replicated(y + i, kernel.rows / 2, in.height) * in.stride);
    for (std::size_t j = 0; j < kernel.columns; ++j) {
      const float weight = kernel.data[(i * kernel.stride) + j];
      if (weight == 0) continue;
      sum += weight * static_cast<float>(row[replicated(x + j, kernel.columns / 2, in.width)]);
    }
  }
  if constexpr (std::is_integral_v<T>) sum = sum > 0 ? rintf(sum < 255 ? sum : 255) : 0;
  return static_cast<T>(sum);
}

}  // namespace ec::lib::detail
