#pragma once

#include <algorithm>
#include <ec/lib/filter2d.hpp>
#include <tuple>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

template <class T>
using filter_arguments = std::tuple<grid<T>, grid<T>, grid<float>>;

template <class T>
EC_ADAPTER(filter2d)
filter_arguments<T> dense_kernel(std::size_t pixels, std::mt19937_64& random) {
  const std::size_t side = 3 + (2 * (random() % 3));
  const auto [width, height] = picture_of(pixels);
  grid<float> kernel = random_grid<float>(side, side, random);
  for (float& each : kernel.cells) each = (each + 0.25F) * 4 / static_cast<float>(side * side);
  return {random_grid<T>(width, height, random), random_grid<T>(width, height, random), kernel};
}

template <class T>
EC_ADAPTER(filter2d)
filter_arguments<T> separable_kernel(std::size_t pixels, std::mt19937_64& random) {
  const auto down = random_values<float>(1 + (random() % 7), random);
  const auto across = random_values<float>(1 + (random() % 7), random);
  grid<float> kernel = random_grid<float>(across.size(), down.size(), random, 1);
  for (std::size_t i = 0; i < down.size(); ++i) {
    for (std::size_t j = 0; j < across.size(); ++j) kernel.at(i, j) = down[i] * across[j];
  }
  const auto [width, height] = any_shape_of(pixels, random);
  return {random_grid<T>(width, height, random, 1), random_grid<T>(width, height, random, 3),
          kernel};
}

template <class T>
EC_ADAPTER(filter2d)
filter_arguments<T> large_kernel(std::size_t pixels, std::mt19937_64& random) {
  const auto [width, height] = picture_of(pixels);
  grid<float> kernel = random_grid<float>(31, 17, random);
  for (float& each : kernel.cells) each = (each + 0.25F) * 4 / (31 * 17);
  return {random_grid<T>(width, height, random), random_grid<T>(width, height, random), kernel};
}

template <class T>
EC_ADAPTER(filter2d)
filter_arguments<T> mean_kernel(std::size_t pixels, std::mt19937_64& random) {
  const auto [width, height] = any_shape_of(pixels, random);
  grid<float> kernel = random_grid<float>(11, 9, random);
  std::ranges::fill(kernel.cells, 1.0F / 99);
  return {random_grid<T>(width, height, random, 1), random_grid<T>(width, height, random, 3),
          kernel};
}

/// Sums that differ in their last bits may round to neighbouring levels.
EC_CHECK(filter2d)
inline bool within_a_level(image_view<const std::uint8_t> /*in*/, image_view<std::uint8_t> expected,
                           matrix_view<const float> /*kernel*/,
                           image_view<const std::uint8_t> /*in*/, image_view<std::uint8_t> actual,
                           matrix_view<const float> /*kernel*/) {
  std::size_t differing = 0;
  for (std::size_t y = 0; y < actual.height; ++y) {
    for (std::size_t x = 0; x < actual.stride; ++x) {
      const int error = std::abs(expected(x, y) - actual(x, y));
      if (error > (x < actual.width ? 1 : 0)) return false;
      differing += error == 0 ? 0 : 1;
    }
  }
  return differing <= 2 + (actual.width * actual.height / 100);
}

}  // namespace ec::lib::detail
