#pragma once

#include <ec/lib/solve.hpp>
#include <tuple>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

/// Well conditioned, so that variants agree closely, with its large elements off the diagonal.
template <class T>
grid<T> needing_pivots(std::size_t n, std::mt19937_64& random) {
  if (n > 1 << 14) throw std::length_error("too large");
  grid<T> a = random_grid<T>(n, n, random, n % 2);
  const std::size_t shift = random() >> 32;
  for (std::size_t i = 0; i < n; ++i) a.at(i, (i + shift) % n) += 3 * std::sqrt(static_cast<T>(n));
  return a;
}

template <class T>
EC_ADAPTER(solve)
std::tuple<grid<T>, std::vector<T>, std::vector<T>> random_system(std::size_t n,
                                                                  std::mt19937_64& random) {
  return {needing_pivots<T>(n, random), random_values<T>(n, random), std::vector<T>(n)};
}

template <class T>
EC_ADAPTER(inverse)
std::tuple<grid<T>, grid<T>> invertible_matrix(std::size_t n, std::mt19937_64& random) {
  return {needing_pivots<T>(n, random), random_grid<T>(n, n, random, n % 3)};
}

}  // namespace ec::lib::detail
