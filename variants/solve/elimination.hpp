// The passes of solve and inverse, as in a textbook.
#pragma once

#include <algorithm>
#include <cmath>

#include "variants/solve/folds.hpp"
#include "variants/solve/solver.hpp"

namespace ec::lib::detail {

/// Makes `columns` those of the identity from column `first` on.
template <class T>
void set_identity(matrix_view<T> columns, std::size_t first) {
  for (std::size_t i = 0; i < columns.rows; ++i) std::fill_n(columns.row(i), columns.columns, T{0});
  for (std::size_t j = 0; j < columns.columns; ++j) columns(first + j, j) = 1;
}

template <class T>
void subtract_multiple(T* row, T factor, const T* other, std::size_t n) {
  if (factor == 0) return;
  for (std::size_t j = 0; j < n; ++j) row[j] -= factor * other[j];
}

template <class T>
void copy_scaled_by_rows(matrix_view<const T> a, matrix_view<T> copy, T* row_scales,
                         T* column_sums) {
  for (std::size_t i = 0; i < a.rows; ++i) {
    const T scale = row_scales[i] = scale_for(greatest_magnitude(a.row(i), a.columns));
    for (std::size_t j = 0; j < a.columns; ++j)
      column_sums[j] += std::abs(copy(i, j) = a(i, j) * scale);
  }
}

/// A `Side` other than 0 is the system's.
template <class T, std::size_t Side = 0>
void eliminate(context& /*ctx*/, linear_system<T>& system) {
  const matrix_view<T> lu = system.lu();
  const std::size_t n = Side != 0 ? Side : lu.rows;
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t pivot = k;
    T greatest = std::abs(lu(k, k));
    for (std::size_t i = k + 1; i < n; ++i) {
      pivot = std::abs(lu(i, k)) > greatest ? i : pivot;
      greatest = std::max(greatest, std::abs(lu(i, k)));
    }
    system.exchange(k, system.has_weights() ? system.heaviest(k, &lu(k, k), lu.stride) : pivot,
                    {0, n});
    for (std::size_t i = k + 1; i < n; ++i) {
      subtract_multiple(lu.row(i) + k + 1, lu(i, k) /= lu(k, k), lu.row(k) + k + 1, n - k - 1);
    }
  }
}

template <class T>
void substitute_by_rows(matrix_view<T> lu, T* x) {
  const std::size_t n = lu.rows;
  for (std::size_t i = 0; i < n; ++i) x[i] -= dot(lu.row(i), x, i);
  for (std::size_t i = n; i-- != 0;) {
    x[i] = (x[i] - dot(lu.row(i) + i + 1, x + i + 1, n - i - 1)) / lu(i, i);
  }
}

template <class T>
void substitute_by_columns(matrix_view<T> lu, T* x) {
  const std::size_t n = lu.rows;
  for (std::size_t i = 0; i < n; ++i) {
    const T known = x[i] /= lu(i, i);
    for (std::size_t j = i + 1; j < n; ++j) x[j] -= known * lu(i, j);
  }
  for (std::size_t i = n; i-- != 0;) {
    const T known = x[i];
    for (std::size_t j = 0; j < i; ++j) x[j] -= known * lu(i, j);
  }
}

template <class T, class Sum>
void add_terms_by_rows(matrix_view<const T> a, const Sum* x, Sum* sums, Sum* sizes) {
  for (std::size_t i = 0; i < a.rows; ++i) {
    const auto term = [x, row = a.row(i)](std::size_t j) { return Sum{row[j]} * x[j]; };
    sums[i] = fold<Sum>(a.columns, term, std::plus());
    sizes[i] = fold<Sum>(a.columns, [&](std::size_t j) { return std::abs(term(j)); }, std::plus());
  }
}

template <class T>
void invert_by_rows(context& /*ctx*/, matrix_view<T> lu, matrix_view<T> out) {
  const std::size_t n = lu.rows;
  set_identity(out, 0);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t k = 0; k < i; ++k) subtract_multiple(out.row(i), lu(i, k), out.row(k), k + 1);
  }
  for (std::size_t i = n; i-- != 0;) {
    for (std::size_t k = i + 1; k < n; ++k) subtract_multiple(out.row(i), lu(i, k), out.row(k), n);
    for (std::size_t j = 0; j < n; ++j) out(i, j) /= lu(i, i);
  }
}

template <class T>
inline constexpr matrix_passes<T> by_elimination{copy_scaled_by_rows<T>,
                                                 eliminate<T>,
                                                 substitute_by_rows<T>,
                                                 substitute_by_columns<T>,
                                                 add_terms_by_rows<T, residual_of<T>>,
                                                 invert_by_rows<T>};

}  // namespace ec::lib::detail
