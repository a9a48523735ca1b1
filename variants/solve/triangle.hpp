// Substitution in registers, for a few unknowns.
#pragma once

#include <cstddef>

namespace ec::lib::detail {

/// The most unknowns of a triangle, and so the rows that substitution takes at once.
inline constexpr std::size_t band = 8;

/// In place for the `count` unknowns from `first` on, where `element(i, k)` is the factor of
/// unknown k in equation i.
template <bool IsUpper, bool HasDiagonal, class T, class Element>
[[gnu::always_inline]] inline void solve_triangle(T* x, std::size_t first, std::size_t count,
                                                  const Element& element) {
  const auto at = [&](std::size_t i) { return IsUpper ? first + count - 1 - i : first + i; };
  T known[band];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < band; ++i) {
    if (i == count) return;
    T left = x[at(i)];
#pragma GCC unroll 8
    for (std::size_t k = 0; k < i; ++k) left -= element(at(i), at(k)) * known[k];
    x[at(i)] = known[i] = HasDiagonal ? left / element(at(i), at(i)) : left;
  }
}

}  // namespace ec::lib::detail
