#pragma once

#include <ec/lib/edges.hpp>
#include <tuple>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

using edge_arguments = std::tuple<grid<std::uint8_t>, grid<std::uint8_t>>;

/// Faint enough that about half of the results are below the clamp.
inline edge_arguments faint_noise(std::size_t pixels, std::mt19937_64& random) {
  const auto [width, height] = picture_of(pixels);
  grid<std::uint8_t> in = random_grid<std::uint8_t>(width, height, random, pixels % 2);
  for (std::uint8_t& each : in.cells) each = static_cast<std::uint8_t>(64 + (each / 2));
  return {std::move(in), random_grid<std::uint8_t>(width, height, random, pixels % 3)};
}

EC_ADAPTER(sobel)
inline edge_arguments sobel_picture(std::size_t pixels, std::mt19937_64& random) {
  return faint_noise(pixels, random);
}

EC_ADAPTER(prewitt)
inline edge_arguments prewitt_picture(std::size_t pixels, std::mt19937_64& random) {
  return faint_noise(pixels, random);
}

}  // namespace ec::lib::detail
