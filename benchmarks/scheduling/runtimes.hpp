// The same task graphs on each runtime. Each function returns seconds, from the first submission to
// the last task's end; starting a runtime and registering data are not counted.
#pragma once

#include <cstddef>
#include <vector>

namespace graphs {

/// The tiles of a lower triangle.
struct matrix {
  std::size_t n;
  std::size_t tiles;
  std::vector<double> values;

  [[nodiscard]] static std::size_t index(std::size_t i, std::size_t j) {
    return (i * (i + 1) / 2) + j;
  }
  [[nodiscard]] double* at(std::size_t tile) { return &values[tile * n * n]; }
};

/// Each is given the indices of its tiles.
template <class Factor, class Divide, class Square, class Update>
void cholesky(std::size_t tiles, Factor factor, Divide divide, Square square, Update update) {
  const auto at = matrix::index;
  for (std::size_t k = 0; k < tiles; ++k) {
    factor(at(k, k));
    for (std::size_t i = k + 1; i < tiles; ++i) divide(at(k, k), at(i, k));
    for (std::size_t i = k + 1; i < tiles; ++i) {
      square(at(i, k), at(i, i));
      for (std::size_t j = k + 1; j < i; ++j) update(at(i, k), at(j, k), at(i, j));
    }
  }
}

/// Empty tasks that each read two cells and write a third. With `width` cells to write in turn,
/// there are so many chains.
struct chains {
  std::size_t count;
  std::size_t width;

  [[nodiscard]] std::size_t cells() const { return 3 * width; }
  template <class Submit>
  void each(Submit submit) const {
    for (std::size_t i = 0, at = 0; i < count; ++i, at = at + 1 == width ? 0 : at + 1)
      submit(at, width + at, (2 * width) + at);
  }
};

double ours(matrix& a);
double ours(const chains& work);
double openmp(matrix& a);
double openmp(const chains& work);
double starpu(matrix& a, const char* policy);
double starpu(const chains& work, const char* policy);

}  // namespace graphs
