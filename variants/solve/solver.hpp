// What all variants of ec::lib::solve and ec::lib::inverse do.
#pragma once

#include <ec/context.hpp>
#include <ec/lib/solve.hpp>

#include "variants/solve/system.hpp"

namespace ec::lib::detail {

template <class T>
struct solver {
  context& ctx;
  const matrix_passes<T>& own;
  /// For a matrix that needs more care.
  const matrix_passes<double>& wide;

  void solve(matrix_view<const T> a, std::span<const T> b, std::span<T> x) const;
  void invert(matrix_view<const T> a, matrix_view<T> out) const;
};

}  // namespace ec::lib::detail
