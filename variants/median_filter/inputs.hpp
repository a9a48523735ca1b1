#pragma once

#include <ec/lib/median_filter.hpp>
#include <tuple>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

using median_arguments = std::tuple<grid<std::uint8_t>, grid<std::uint8_t>, int>;

EC_ADAPTER(median_filter)
inline median_arguments noisy_picture(std::size_t pixels, std::mt19937_64& random) {
  const int window = 3 + (2 * static_cast<int>(random() % 5));
  const auto [width, height] = picture_of(pixels);
  return {random_grid<std::uint8_t>(width, height, random),
          random_grid<std::uint8_t>(width, height, random), window};
}

EC_ADAPTER(median_filter)
inline median_arguments odd_picture(std::size_t pixels, std::mt19937_64& random) {
  const int window = 3 + (2 * static_cast<int>(random() % 7));
  const auto [width, height] = any_shape_of(pixels, random);
  return {random_grid<std::uint8_t>(width, height, random, 1),
          random_grid<std::uint8_t>(width, height, random, 3), window};
}

}  // namespace ec::lib::detail
