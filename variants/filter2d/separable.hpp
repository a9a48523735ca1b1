// Kernels that are a column times a row, as a Gaussian is.
#pragma once

#include <cmath>
#include <ec/lib/views.hpp>
#include <limits>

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

/// Whether two passes would save work, and each weight is within a few roundings of the product of
/// the factors.
inline bool is_separable(matrix_view<const float> kernel) {
  if (kernel.rows < 3 || kernel.columns < 3 || kernel.data == nullptr ||
      kernel.stride < kernel.columns)
    return false;
  const auto [row, column] = heaviest_weight(kernel);
  const double heaviest = kernel(row, column);
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    for (std::size_t j = 0; j < kernel.columns; ++j) {
      const double own = heaviest * kernel(i, j);
      const double error = std::abs(own - (double{kernel(i, column)} * kernel(row, j)));
      if (!(error <= 4 * std::numeric_limits<float>::epsilon() * std::abs(own))) return false;
    }
  }
  return heaviest != 0;
}

}  // namespace ec::lib::detail
