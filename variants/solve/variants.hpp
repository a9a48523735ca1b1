// The references of ec::lib::solve and ec::lib::inverse.
#pragma once

#include "variants/solve/elimination.hpp"

namespace ec::lib::detail {

template <class T>
EC_VARIANT(solve)
EC_REFERENCE
void solve_portable(matrix_view<const T> a, std::span<const T> b, std::span<T> x) {
  context alone;
  solver<T>{alone, by_elimination<T>, by_elimination<double>}.solve(a, b, x);
}

template <class T>
EC_VARIANT(inverse)
EC_REFERENCE
void inverse_portable(matrix_view<const T> a, matrix_view<T> out) {
  context alone;
  solver<T>{alone, by_elimination<T>, by_elimination<double>}.invert(a, out);
}

}  // namespace ec::lib::detail
