// What all variants of ec::lib::solve and ec::lib::inverse do. They differ only in the cubic parts.
#pragma once

#include <ec/context.hpp>
#include <ec/lib/solve.hpp>

#include "variants/solve/system.hpp"

namespace ec::lib::detail {

template <class T>
struct cubic_parts {
  void (*factorise)(context& ctx, linear_system<T>& system);
  /// `out` becomes the inverse of L U.
  void (*invert)(context& ctx, matrix_view<T> lu, matrix_view<T> out);
};

template <class T>
struct solver {
  context& ctx;
  cubic_parts<T> own;
  /// For a matrix that needs more care.
  cubic_parts<double> wide;

  void solve(matrix_view<const T> a, std::span<const T> b, std::span<T> x) const;
  void invert(matrix_view<const T> a, matrix_view<T> out) const;
};

}  // namespace ec::lib::detail
