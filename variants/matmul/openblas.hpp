// OpenBLAS is loaded when a call first wants it. Linked, it would start threads in every program.
#pragma once

#include <ec/lib/views.hpp>

namespace ec::lib::detail {

/// A BLAS counts in `int`.
template <class T>
constexpr bool fits_blas(matrix_view<T> matrix) {
  return (matrix.rows | matrix.columns | matrix.stride) < 1U << 31;
}

bool has_openblas();

/// On the calling thread alone. No matrix is empty.
template <class T>
void openblas_product(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c);

}  // namespace ec::lib::detail
