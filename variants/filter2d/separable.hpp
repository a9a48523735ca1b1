// Kernels that are a column times a row, as a Gaussian is.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <ec/lib/views.hpp>
#include <limits>
#include <numeric>
#include <vector>

namespace ec::lib::detail {

struct kernel_place {
  std::size_t row = 0;
  std::size_t column = 0;
};

/// The row and the column through this are the factors.
inline kernel_place heaviest_weight(matrix_view<const float> kernel) {
  kernel_place found;
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    for (std::size_t j = 0; j < kernel.columns; ++j) {
      if (std::abs(kernel(i, j)) > std::abs(kernel(found.row, found.column))) found = {i, j};
    }
  }
  return found;
}

/// Whether two passes would save work, each weight is within a few roundings of the product of the
/// factors, and those are far from the ends of a float's range.
inline bool is_separable(matrix_view<const float> kernel) {
  if (kernel.rows < 3 || kernel.columns < 3 || kernel.data == nullptr ||
      kernel.stride < kernel.columns)
    return false;
  const auto [row, column] = heaviest_weight(kernel);
  const double heaviest = kernel(row, column);
  for (std::size_t j = 0; j < kernel.columns; ++j) {
    if (kernel(row, j) != 0 && std::abs(heaviest / kernel(row, j)) > 1e30) return false;
  }
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    for (std::size_t j = 0; j < kernel.columns; ++j) {
      const double own = heaviest * kernel(i, j);
      const double error = std::abs(own - (double{kernel(i, column)} * kernel(row, j)));
      if (!(error <= 4 * std::numeric_limits<float>::epsilon() * std::abs(own))) return false;
    }
  }
  return heaviest != 0 && std::abs(heaviest) < 1e30;
}

/// Whether all the weights are one number, as those of a mean are, and enough to share their sums.
inline bool is_large_box(matrix_view<const float> kernel) {
  if (kernel.rows + kernel.columns < (std::min(kernel.rows, kernel.columns) < 4 ? 40 : 16) ||
      kernel.empty() || kernel.data == nullptr || kernel.stride < kernel.columns ||
      kernel(0, 0) == 0)
    return false;
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    for (std::size_t j = 0; j < kernel.columns; ++j) {
      if (kernel(i, j) != kernel(0, 0)) return false;
    }
  }
  return true;
}

struct kernel_factors {
  std::vector<float> across;
  std::vector<float> down;
};

/// Of a kernel that `is_separable`. They are exact if any are. The weights across add up to no more
/// than 1, so the first pass cannot overflow.
inline kernel_factors factors_of(matrix_view<const float> kernel) {
  const auto [row, column] = heaviest_weight(kernel);
  std::uint32_t common = 0;
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    int exponent = 0;
    const auto digits =
        static_cast<std::uint32_t>(std::frexp(std::abs(kernel(i, column)), &exponent) * 0x1p24F);
    common = std::gcd(common, digits);
  }
  common >>= std::countr_zero(common);
  double gain = 0;
  for (std::size_t j = 0; j < kernel.columns; ++j) gain += std::abs(kernel(row, j));
  const double divisor =
      std::ldexp(common, std::ilogb(std::abs(kernel(row, column)) / (gain * common)));

  kernel_factors made{std::vector<float>(kernel.columns), std::vector<float>(kernel.rows)};
  for (std::size_t i = 0; i < kernel.rows; ++i)
    made.down[i] = static_cast<float>(kernel(i, column) / divisor);
  for (std::size_t j = 0; j < kernel.columns; ++j) made.across[j] = kernel(row, j) / made.down[row];
  return made;
}

}  // namespace ec::lib::detail
