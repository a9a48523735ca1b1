#pragma once

#include <ec/lib/floyd_warshall.hpp>
#include <limits>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

/// A quarter of the possible edges.
template <class T>
EC_ADAPTER(floyd_warshall)
grid<T> random_graph(std::size_t vertices, std::mt19937_64& random) {
  if (vertices > 1 << 14) throw std::length_error("too large");
  grid<T> weights = random_grid<T>(vertices, vertices, random, vertices % 2);
  for (T& each : weights.cells) {
    each = each > T{0.5} ? 200 * (each - T{0.5}) : std::numeric_limits<T>::infinity();
  }
  return weights;
}

}  // namespace ec::lib::detail
