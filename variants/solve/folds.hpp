// Sums and maxima along a row.
#pragma once

#include <array>
#include <cmath>
#include <functional>

namespace ec::lib::detail {

/// Folds `term(0)` to `term(n - 1)` in several interleaved chains, which can be vectorised.
template <class T, class Term, class Join>
T fold(std::size_t n, const Term& term, const Join& join) {
  constexpr std::size_t width = 64 / sizeof(T);
  T all = 0;
  std::size_t i = 0;
  if (n >= width) {
    std::array<T, width> chains{};
    for (; i + width <= n; i += width) {
#pragma GCC unroll 1
      for (std::size_t c = 0; c < width; ++c) chains[c] = join(chains[c], term(i + c));
    }
    for (const T chain : chains) all = join(all, chain);
  }
  for (; i < n; ++i) all = join(all, term(i));
  return all;
}

template <class T>
T dot(const T* a, const T* b, std::size_t n) {
  return fold<T>(n, [=](std::size_t i) { return a[i] * b[i]; }, std::plus());
}

template <class T>
T greatest_magnitude(const T* values, std::size_t n) {
  return fold<T>(
      n, [=](std::size_t i) { return std::abs(values[i]); },
      [](T a, T b) { return a > b ? a : b; });
}

}  // namespace ec::lib::detail
