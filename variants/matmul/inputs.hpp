#pragma once

#include <ec/lib/matmul.hpp>
#include <tuple>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

template <class T>
EC_ADAPTER(matmul)
std::tuple<grid<T>, grid<T>, grid<T>> square_factors(std::size_t work, std::mt19937_64& random) {
  const auto n = static_cast<std::size_t>(std::lround(std::cbrt(static_cast<double>(work))));
  return {random_grid<T>(n, n, random), random_grid<T>(n, n, random), random_grid<T>(n, n, random)};
}

/// A few rows by a wide matrix, or a tall one by a few columns.
template <class T>
EC_ADAPTER(matmul)
std::tuple<grid<T>, grid<T>, grid<T>> thin_factors(std::size_t work, std::mt19937_64& random) {
  std::size_t rows = 1 + (random() % 3);
  const auto depth = static_cast<std::size_t>(std::sqrt(static_cast<double>(work)) / 4) + 1;
  std::size_t columns = work / (rows * depth);
  if (random() % 2 == 0) std::swap(rows, columns);
  return {random_grid<T>(depth, rows, random), random_grid<T>(columns, depth, random),
          random_grid<T>(columns, rows, random)};
}

template <class T>
EC_ADAPTER(matmul)
std::tuple<grid<T>, grid<T>, grid<T>> uneven_factors(std::size_t work, std::mt19937_64& random) {
  const auto side = [&] {
    return random() % (2 + static_cast<std::size_t>(2 * std::cbrt(static_cast<double>(work))));
  };
  const std::size_t rows = side();
  const std::size_t depth = side();
  const std::size_t columns = side();
  return {random_grid<T>(depth, rows, random, 1), random_grid<T>(columns, depth, random, 2),
          random_grid<T>(columns, rows, random, 3)};
}

}  // namespace ec::lib::detail
