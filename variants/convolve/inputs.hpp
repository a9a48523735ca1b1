#pragma once

#include <ec/lib/convolve.hpp>
#include <tuple>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

/// A kernel for each of the plan's keys.
EC_ADAPTER(convolve)
inline std::tuple<std::vector<float>, std::vector<float>, std::vector<float>> noisy_signal(
    std::size_t length, std::mt19937_64& random) {
  constexpr std::size_t taps[] = {5, 16, 63, 256};
  return {random_values<float>(length, random), random_values<float>(taps[random() % 4], random),
          std::vector<float>(length)};
}

}  // namespace ec::lib::detail
