// ec::lib for ctypes. Arrays are packed, and a `count` is of problems that lie end to end.
#include <ec/lib/convolve.hpp>
#include <ec/lib/edges.hpp>
#include <ec/lib/filter2d.hpp>
#include <ec/lib/floyd_warshall.hpp>
#include <ec/lib/matmul.hpp>
#include <ec/lib/median_filter.hpp>
#include <ec/lib/solve.hpp>
#include <ec/lib/sort.hpp>
#include <ec/resources.hpp>
#include <optional>

using std::size_t;
using byte = std::uint8_t;

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define SORT(name, T)                                                        \
  void sort_##name(T* values, size_t count, size_t n) {                      \
    for (size_t i = 0; i < count; ++i) ec::lib::sort({values + (i * n), n}); \
  }

#define ALGEBRA(name, T)                                                                          \
  void matmul_##name(const T* a, const T* b, T* c, size_t count, size_t m, size_t k, size_t n) {  \
    for (size_t i = 0; i < count; ++i)                                                            \
      ec::lib::matmul({a + (i * m * k), m, k}, {b + (i * k * n), k, n}, {c + (i * m * n), m, n}); \
  }                                                                                               \
  void solve_##name(const T* a, const T* b, T* x, size_t count, size_t n) {                       \
    for (size_t i = 0; i < count; ++i)                                                            \
      ec::lib::solve({a + (i * n * n), n, n}, {b + (i * n), n}, {x + (i * n), n});                \
  }                                                                                               \
  void inverse_##name(const T* a, T* out, size_t count, size_t n) {                               \
    for (size_t i = 0; i < count; ++i)                                                            \
      ec::lib::inverse({a + (i * n * n), n, n}, {out + (i * n * n), n, n});                       \
  }

#define FILTER(name, T)                                                                        \
  void filter2d_##name(const T* in, T* out, size_t height, size_t width, const float* weights, \
                       size_t rows, size_t columns) {                                          \
    ec::lib::filter2d({in, width, height}, {out, width, height}, {weights, rows, columns});    \
  }

// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

SORT(int32, std::int32_t)
SORT(int64, std::int64_t)
SORT(float32, float)
SORT(float64, double)
ALGEBRA(float32, float)
ALGEBRA(float64, double)
FILTER(uint8, byte)
FILTER(float32, float)

void floyd_warshall(double* distances, size_t n) {
  ec::lib::floyd_warshall(ec::lib::matrix_view<double>{distances, n, n});
}

void convolve(const float* signal, const float* kernel, float* out, size_t n, size_t taps) {
  ec::lib::convolve({signal, n}, {kernel, taps}, {out, n});
}

void median_filter(const byte* in, byte* out, size_t height, size_t width, size_t window) {
  ec::lib::median_filter({in, width, height}, {out, width, height}, static_cast<int>(window));
}

void sobel(const byte* in, byte* out, size_t height, size_t width) {
  ec::lib::sobel({in, width, height}, {out, width, height});
}

void keep_to_one_core(bool does) {
  static std::optional<ec::resource_limit> limit;
  limit.reset();
  if (does) limit.emplace(std::initializer_list<ec::allowance>{{"cores", 1}});
}
}
