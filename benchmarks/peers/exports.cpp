// ec::lib for ctypes. Arrays are packed.
#include <ec/lib/filter2d.hpp>
#include <ec/lib/matmul.hpp>
#include <ec/lib/median_filter.hpp>
#include <ec/lib/solve.hpp>
#include <ec/lib/sort.hpp>

using std::size_t;
using byte = std::uint8_t;

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define SORT(name, T) \
  void sort_##name(T* values, size_t n) { ec::lib::sort({values, n}); }

#define ALGEBRA(name, T)                                                                        \
  void matmul_##name(const T* a, const T* b, T* c, size_t rows, size_t inner, size_t columns) { \
    ec::lib::matmul({a, rows, inner}, {b, inner, columns}, {c, rows, columns});                 \
  }                                                                                             \
  void solve_##name(const T* a, const T* b, T* x, size_t n) {                                   \
    ec::lib::solve({a, n, n}, {b, n}, {x, n});                                                  \
  }

#define FILTER(name, T)                                                                        \
  void filter2d_##name(const T* in, T* out, size_t height, size_t width, const float* weights, \
                       size_t side) {                                                          \
    ec::lib::filter2d({in, width, height}, {out, width, height}, {weights, side, side});       \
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

void median_filter(const byte* in, byte* out, size_t height, size_t width, size_t window) {
  ec::lib::median_filter({in, width, height}, {out, width, height}, static_cast<int>(window));
}
}
