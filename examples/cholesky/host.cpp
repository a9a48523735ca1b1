#include <cmath>
#include <numeric>
#include <stdexcept>

#include "tiles.hpp"

namespace {

double dot(const double* a, const double* b, std::size_t count) {
  return std::transform_reduce(a, a + count, b, 0.0);
}

}  // namespace

EC_VARIANT(factor)
void factor_host(std::size_t n, tile a) {
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double rest = a[(i * n) + j] - dot(&a[i * n], &a[j * n], j);
      if (j == i && !(rest > 0)) throw std::domain_error("the matrix is not positive definite");
      a[(i * n) + j] = j == i ? std::sqrt(rest) : rest / a[(j * n) + j];
    }
  }
}

EC_VARIANT(divide)
void divide_host(std::size_t n, const_tile l, tile a) {
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j)
      a[(i * n) + j] = (a[(i * n) + j] - dot(&a[i * n], &l[j * n], j)) / l[(j * n) + j];
  }
}

EC_VARIANT(update)
void update_host(std::size_t n, const_tile a, const_tile b, tile c) {
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) c[(i * n) + j] -= dot(&a[i * n], &b[j * n], n);
  }
}
