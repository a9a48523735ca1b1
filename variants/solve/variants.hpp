// The references of ec::lib::solve and ec::lib::inverse, and what other variants share with them.
#pragma once

#include <cmath>

#include "variants/common/shapes.hpp"
#include "variants/solve/system.hpp"

namespace ec::lib::detail {

template <class T>
linear_system<T> admit_system(matrix_view<const T> a, std::span<const T> b, std::span<T> x) {
  check_view("solve", "a", a);
  if (a.columns != a.rows || b.size() != a.rows || x.size() != a.rows) {
    refuse("solve", "a is {}x{}, b has {} values and x has {}; all four must be equal",
           {a.rows, a.columns, b.size(), x.size()});
  }
  return {"solve", a};
}

template <class T>
linear_system<T> admit_inversion(matrix_view<const T> a, matrix_view<T> out) {
  check_view("inverse", "a", a);
  check_view("inverse", "out", out);
  if (a.columns != a.rows || out.rows != a.rows || out.columns != a.rows) {
    refuse("inverse", "a is {}x{} and out is {}x{}; all four must be equal",
           {a.rows, a.columns, out.rows, out.columns});
  }
  return {"inverse", a};
}

/// Makes `columns` those of the identity from column `first` on.
template <class T>
void set_identity(matrix_view<T> columns, std::size_t first) {
  for (std::size_t i = 0; i < columns.rows; ++i) std::fill_n(columns.row(i), columns.columns, T{0});
  for (std::size_t j = 0; j < columns.columns; ++j) columns(first + j, j) = 1;
}

template <class T>
void subtract_multiple(T* row, T factor, const T* other, std::size_t n) {
  for (std::size_t j = 0; j < n; ++j) row[j] -= factor * other[j];
}

template <class T>
void eliminate(linear_system<T>& system) {
  const matrix_view<T> lu = system.lu();
  const std::size_t n = lu.rows;
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t pivot = k;
    for (std::size_t i = k + 1; i < n; ++i) {
      if (std::abs(lu(i, k)) > std::abs(lu(pivot, k))) pivot = i;
    }
    system.exchange(k, pivot);
    for (std::size_t i = k + 1; i < n; ++i) {
      subtract_multiple(lu.row(i) + k + 1, lu(i, k) /= lu(k, k), lu.row(k) + k + 1, n - k - 1);
    }
  }
  system.check_condition();
}

template <class T>
EC_VARIANT(solve)
EC_REFERENCE
void solve_portable(matrix_view<const T> a, std::span<const T> b, std::span<T> x) {
  linear_system<T> system = admit_system(a, b, x);
  eliminate(system);
  system.solve(b, x);
}

template <class T>
EC_VARIANT(inverse)
EC_REFERENCE
void inverse_portable(matrix_view<const T> a, matrix_view<T> out) {
  linear_system<T> system = admit_inversion(a, out);
  eliminate(system);
  const matrix_view<T> lu = system.lu();
  const std::size_t n = lu.rows;
  set_identity(out, 0);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t k = 0; k < i; ++k) subtract_multiple(out.row(i), lu(i, k), out.row(k), k + 1);
  }
  for (std::size_t i = n; i-- != 0;) {
    for (std::size_t k = i + 1; k < n; ++k) subtract_multiple(out.row(i), lu(i, k), out.row(k), n);
    for (std::size_t j = 0; j < n; ++j) out(i, j) /= lu(i, i);
  }
  system.finish_inverse(out);
}

}  // namespace ec::lib::detail
