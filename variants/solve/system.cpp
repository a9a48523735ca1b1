#include "variants/solve/system.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>

#include "variants/common/order.hpp"
#include "variants/common/shapes.hpp"

namespace ec::lib::detail {
namespace {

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

/// The power of two that brings `magnitude` near 1, and is finite.
template <class T>
T scale_for(T magnitude) {
  const auto power = std::bit_cast<T>(std::bit_cast<key_of<T>>(magnitude) & infinity_bits<T>);
  return 1 / std::max(power, std::numeric_limits<T>::min());
}

/// Rows start on cache lines, and are an odd number of them apart, so a column uses every set.
template <class T>
std::size_t stride_for(std::size_t n) {
  constexpr std::size_t line = 64 / sizeof(T);
  return n < 4 * line ? n : (round_up(n, line) / line | 1) * line;
}

}  // namespace

template <class T>
linear_system<T>::linear_system(const char* function, matrix_view<const T> a)
    : function_(function),
      storage_((a.rows + 3) * stride_for<T>(a.rows)),
      lu_{storage_.data(), a.rows, a.rows, stride_for<T>(a.rows)},
      row_scales_(lu_.row(a.rows)),
      column_sums_(lu_.row(a.rows + 1)),
      work_(lu_.row(a.rows + 2)),
      origins_(a.rows) {
  const std::size_t n = a.rows;
  std::iota(origins_.begin(), origins_.end(), 0);
  std::fill_n(column_sums_, n, T{0});
  for (std::size_t i = 0; i < n; ++i) {
    const T scale = row_scales_[i] = scale_for(greatest_magnitude(a.row(i), n));
    for (std::size_t j = 0; j < n; ++j) column_sums_[j] += std::abs(lu_(i, j) = a(i, j) * scale);
  }
  if (std::isfinite(std::accumulate(column_sums_, column_sums_ + n, T{0}))) return;
  for (std::size_t at = 0; at < n * n; ++at) {
    if (std::isfinite(a(at / n, at % n))) continue;
    refuse(function, "the element at ({}, {}) is not finite", {at / n, at % n});
  }
}

template <class T>
void linear_system<T>::exchange(std::size_t i, std::size_t j) {
  if (i == j) return;
  std::swap_ranges(lu_.row(i), lu_.row(i) + lu_.columns, lu_.row(j));
  std::swap(origins_[i], origins_[j]);
}

// One round of Hager's estimate, for the matrix whose columns are scaled to a 1-norm of 1. The
// inverse of a nearly singular matrix has nearly rank one, and for that one round is exact.
template <class T>
void linear_system<T>::check_condition() const {
  const std::size_t n = lu_.rows;
  std::uint32_t irregular = 1;
  for (std::size_t i = 0; i < n; ++i) {
    irregular = (irregular * 1664525) + 1013904223;
    work_[i] = static_cast<T>(static_cast<std::int32_t>(irregular)) * T{0x1p-31};
  }
  substitute(work_);
  for (std::size_t j = 0; j < n; ++j) work_[j] = std::copysign(column_sums_[j], work_[j]);
  substitute_transposed(work_);
  // A pivot of zero has left a NaN or an infinity.
  const auto is_modest = [](T x) { return std::abs(x) < 1 / std::numeric_limits<T>::epsilon(); };
  if (std::all_of(work_, work_ + n, is_modest)) return;
  throw singular_matrix(std::string("ec::lib::")
                            .append(function_)
                            .append(": the matrix is singular to working precision"));
}

template <class T>
void linear_system<T>::substitute(T* x) const {
  const std::size_t n = lu_.rows;
  for (std::size_t i = 0; i < n; ++i) x[i] -= dot(lu_.row(i), x, i);
  for (std::size_t i = n; i-- != 0;) {
    x[i] = (x[i] - dot(lu_.row(i) + i + 1, x + i + 1, n - i - 1)) / lu_(i, i);
  }
}

template <class T>
void linear_system<T>::substitute_transposed(T* x) const {
  const std::size_t n = lu_.rows;
  for (std::size_t i = 0; i < n; ++i) {
    const T known = x[i] /= lu_(i, i);
    for (std::size_t j = i + 1; j < n; ++j) x[j] -= known * lu_(i, j);
  }
  for (std::size_t i = n; i-- != 0;) {
    const T known = x[i];
    for (std::size_t j = 0; j < i; ++j) x[j] -= known * lu_(i, j);
  }
}

template <class T>
void linear_system<T>::solve(std::span<const T> b, std::span<T> x) const {
  for (std::size_t i = 0; i < b.size(); ++i) work_[i] = b[origins_[i]] * row_scales_[origins_[i]];
  substitute(work_);
  std::copy_n(work_, x.size(), x.data());
}

template <class T>
void linear_system<T>::finish_inverse(matrix_view<T> rows) const {
  const scratch<T> moved(rows.columns);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    for (std::size_t j = 0; j < rows.columns; ++j) moved[origins_[j]] = rows(i, j);
    for (std::size_t j = 0; j < rows.columns; ++j) rows(i, j) = moved[j] * row_scales_[j];
  }
}

template class linear_system<float>;
template class linear_system<double>;

}  // namespace ec::lib::detail
