// What a matrix says of itself whatever the units of its rows and columns: which elements are its
// natural pivots, and how its rows compare. After Olschowka and Neumaier, "A new pivoting strategy
// for Gaussian elimination" (1996).
#pragma once

#include <ec/lib/views.hpp>
#include <optional>
#include <vector>

namespace ec::lib::detail {

struct balance {
  /// In this order the matrix is block upper triangular, with the smallest blocks possible, and the
  /// product of its diagonal is as large as can be.
  std::vector<std::size_t> rows;
  std::vector<std::size_t> columns;
  std::vector<std::size_t> block_ends;
  /// For each of the matrix's own rows, the logarithm of a weight. With those, no element of a
  /// diagonal block is heavier than the diagonal one of its column.
  std::vector<double> weights;
};

/// None if its zeros alone make the matrix singular. Its elements are finite.
template <class T>
std::optional<balance> balance_of(matrix_view<const T> a);

}  // namespace ec::lib::detail
