// The reference of ec::lib::floyd_warshall, and what its other variants share with it.
#pragma once

#include <ec/lib/floyd_warshall.hpp>
#include <limits>
#include <stdexcept>
#include <string>

#include "variants/common/shapes.hpp"

namespace ec::lib::detail {

/// Has `close` turn weights into distances. Only a negative weight can make that fail, so only then
/// does it work on a copy.
template <class T, class Close>
void with_weights(matrix_view<T> weights, const Close& close) {
  check_view("floyd_warshall", "distances", weights);
  const std::size_t n = weights.rows;
  if (weights.columns != n) {
    refuse("floyd_warshall", "the matrix is {}x{}, and not square", {n, weights.columns});
  }
  bool any_negative = false;
  for (std::size_t i = 0; i < n; ++i) {
    // A count and not a search, so that it is vectorised.
    unsigned doubtful = 0;
    for (std::size_t j = 0; j < n; ++j) doubtful += weights(i, j) >= 0 ? 0U : 1U;
    for (std::size_t j = 0; j < n && doubtful != 0; ++j) {
      if (weights(i, j) > -std::numeric_limits<T>::infinity()) continue;
      refuse("floyd_warshall", "the weight at ({}, {}) is a NaN or minus infinity", {i, j});
    }
    any_negative = any_negative || doubtful != 0;
  }
  const scratch<T> copy = any_negative ? scratch<T>(n * n) : scratch<T>();
  const matrix_view<T> work = any_negative ? packed_at(copy.data(), weights) : weights;
  if (any_negative) copy_rows(weights, work);
  for (std::size_t i = 0; i < n; ++i) work(i, i) = std::min(work(i, i), T{0});
  close(work);
  if (any_negative) copy_rows(work, weights);
}

/// The textbook loops, on the block of the diagonal that starts at vertex `first`. Always inlined,
/// so that each caller vectorises it for its own target.
template <class T>
[[gnu::always_inline]] inline void close_paths(matrix_view<T> d, std::size_t first = 0) {
  for (std::size_t k = 0; k < d.rows; ++k) {
    if (d(k, k) < 0) {
      throw std::domain_error(
          std::string("ec::lib::floyd_warshall: a negative cycle passes vertex ")
              .append(std::to_string(first + k)));
    }
    for (std::size_t i = 0; i < d.rows; ++i) {
      if (i == k) continue;
      const T to_k = d(i, k);
      for (std::size_t j = 0; j < d.columns; ++j) d(i, j) = std::min(d(i, j), to_k + d(k, j));
    }
  }
}

template <class T>
EC_VARIANT(floyd_warshall)
EC_REFERENCE
void floyd_warshall_portable(matrix_view<T> distances) {
  with_weights(distances, [](matrix_view<T> d) { close_paths(d); });
}

}  // namespace ec::lib::detail
