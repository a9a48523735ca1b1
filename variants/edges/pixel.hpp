// The definition of one pixel of ec::lib::sobel and ec::lib::prewitt.
#pragma once

#include <cstdint>
#include <ec/lib/views.hpp>

#include "variants/common/border.hpp"

namespace ec::lib::detail {

/// An operator, as the weight of the middle one of the three differences that it adds up.
enum class edge_operator : int { prewitt = 1, sobel = 2 };

EC_LIB_ANYWHERE inline std::uint8_t edge_strength(image_view<const std::uint8_t> in,
                                                  edge_operator kind, std::size_t x,
                                                  std::size_t y) {
  const auto at = [&](std::size_t i, std::size_t j) -> int {
    return in.data[(replicated(y + i, 1, in.height) * in.stride) + replicated(x + j, 1, in.width)];
  };
  int across = 0;
  int down = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    const int weight = k == 1 ? static_cast<int>(kind) : 1;
    across += weight * (at(k, 2) - at(k, 0));
    down += weight * (at(2, k) - at(0, k));
  }
  const int sum = (across < 0 ? -across : across) + (down < 0 ? -down : down);
  return static_cast<std::uint8_t>(sum < 255 ? sum : 255);
}

}  // namespace ec::lib::detail
