// The variants of ec::lib::solve and ec::lib::inverse for a few unknowns.
#pragma once

#include "variants/solve/solver.hpp"

namespace ec::lib::detail {

inline constexpr std::size_t longest_unrolled = 8;

template <class T>
solver<T> unrolled_solver(context& ctx, std::size_t side);

template <class T>
EC_VARIANT(solve)
EC_REQUIRES(a.rows != 0, a.rows <= longest_unrolled)
void solve_small(matrix_view<const T> a, std::span<const T> b, std::span<T> x) {
  context alone;
  unrolled_solver<T>(alone, a.rows).solve(a, b, x);
}

template <class T>
EC_VARIANT(inverse)
EC_REQUIRES(a.rows != 0, a.rows <= longest_unrolled)
void inverse_small(matrix_view<const T> a, matrix_view<T> out) {
  context alone;
  unrolled_solver<T>(alone, a.rows).invert(a, out);
}

}  // namespace ec::lib::detail
