#pragma once

#include <algorithm>
#include <ec/lib/match_template.hpp>
#include <tuple>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

/// A 17x17 pattern, or a smaller one if there is too little work for that.
EC_ADAPTER(match_template)
inline std::tuple<grid<std::uint8_t>, grid<std::uint8_t>, grid<std::uint32_t>> pattern_in_noise(
    std::size_t work, std::mt19937_64& random) {
  const auto side = std::clamp<std::size_t>(picture_of(work / 4).height, 1, 17);
  const auto [across, down] = picture_of(std::max<std::size_t>(1, work / (side * side)));
  return {random_grid<std::uint8_t>(across + side - 1, down + side - 1, random, work % 2),
          random_grid<std::uint8_t>(side, side, random, work % 3),
          random_grid<std::uint32_t>(across, down, random, work % 2)};
}

}  // namespace ec::lib::detail
