#include "variants/solve/system.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "variants/common/shapes.hpp"

namespace ec::lib::detail {
namespace {

template <class T>
std::size_t stride_for(std::size_t n) {
  return n * sizeof(T) < 256 ? n : odd_lines_for<T>(n);
}

}  // namespace

template <class T>
linear_system<T>::linear_system(const matrix_passes<T>& passes, std::size_t n)
    : passes_(passes),
      storage_((n + 4) * stride_for<T>(n)),
      lu_{storage_.data(), n, n, stride_for<T>(n)},
      row_scales_(lu_.row(n)),
      column_sums_(lu_.row(n + 1)),
      solving_(lu_.row(n + 2)),
      estimating_(lu_.row(n + 3)),
      indices_(2 * n, boost::container::default_init),
      origins_(indices_.data()),
      partners_(origins_ + n) {}

template <class T>
linear_system<T>::linear_system(const char* function, context& ctx, const matrix_passes<T>& passes,
                                matrix_view<const T> a)
    : linear_system(passes, a.rows) {
  const std::size_t n = a.rows;
  std::iota(origins_, origins_ + n, 0);
  copy_scaled(ctx, a);
  if (std::isfinite(std::accumulate(column_sums_, column_sums_ + n, T{0}))) return;
  for (std::size_t at = 0; at < n * n; ++at) {
    if (std::isfinite(a(at / n, at % n))) continue;
    refuse(function, "the element at ({}, {}) is not finite", {at / n, at % n});
  }
}

template <class T>
void linear_system<T>::copy_scaled(context& ctx, matrix_view<const T> a) {
  const std::size_t n = a.rows;
  std::fill_n(column_sums_, n, T{0});
  const std::size_t parts = n < 64 ? 1 : std::min(ctx.cores(), n / 32);
  if (parts == 1) return passes_.copy_scaled(a, lu_, row_scales_, column_sums_);
  std::vector<std::vector<T>> sums(parts);
  ctx.parallel_for(parts, [&](std::size_t begin, std::size_t end) {
    const std::size_t i = n * begin / parts;
    const std::size_t rows = (n * end / parts) - i;
    sums[begin].resize(n);
    passes_.copy_scaled(a.part(i, 0, rows, n), lu_.part(i, 0, rows, n), row_scales_ + i,
                        sums[begin].data());
  });
  for (const std::vector<T>& some : sums) {
    for (std::size_t j = 0; j < some.size(); ++j) column_sums_[j] += some[j];
  }
}

template <class T>
std::size_t linear_system<T>::heaviest(std::size_t k, const T* candidates, std::size_t step) const {
  std::size_t found = k;
  double most = -std::numeric_limits<double>::infinity();
  for (std::size_t i = k; i < lu_.rows; ++i) {
    const T size = std::abs(candidates[(i - k) * step]);
    if (size == 0) continue;
    // A tie would be broken by rounding, so the natural pivot counts double.
    const double weight = static_cast<double>(std::log2(size)) + order_->weights[origins_[i]] +
                          (origins_[i] == order_->rows[k] ? 1 : 0);
    if (weight > most) most = weight, found = i;
  }
  return found;
}

template <class T>
bool linear_system<T>::is_even() const {
  const auto are_alike = [&](const T* sizes) {
    const auto [least, most] = std::minmax_element(sizes, sizes + lu_.rows);
    return lu_.rows == 0 || *most / 16 <= *least;
  };
  return are_alike(row_scales_) && are_alike(column_sums_);
}

// One round of Hager's estimate, for the matrix whose columns are scaled to a 1-norm of 1. The
// inverse of a nearly singular matrix has nearly rank one, and for that one round is exact.
template <class T>
bool linear_system<T>::is_well_conditioned() const {
  const std::size_t n = lu_.rows;
  constexpr T modest = 1 / (16 * std::numeric_limits<T>::epsilon());
  // The inverse's norm is below sqrt(e n) / |determinant|, which settles most small matrices.
  if (n <= 16) {
    T determinant = 1;
    for (std::size_t j = 0; j < n; ++j) determinant *= lu_(j, j) / column_sums_[j];
    if (std::abs(determinant) > 16 / modest) return true;
  }
  std::uint32_t irregular = 1;
  for (std::size_t i = 0; i < n; ++i) {
    irregular = (irregular * 1664525) + 1013904223;
    estimating_[i] = static_cast<T>(static_cast<std::int32_t>(irregular)) * T{0x1p-31};
  }
  passes_.substitute(lu_, estimating_);
  for (std::size_t j = 0; j < n; ++j)
    estimating_[j] = std::copysign(column_sums_[j], estimating_[j]);
  passes_.substitute_transposed(lu_, estimating_);
  // A pivot of zero has left a NaN or an infinity.
  return std::all_of(estimating_, estimating_ + n, [](T x) { return std::abs(x) < modest; });
}

template <class T>
void linear_system<T>::add_solution(const residual_of<T>* b, residual_of<T>* x) const {
  for (std::size_t i = 0; i < lu_.rows; ++i)
    solving_[i] = static_cast<T>(b[origins_[i]] * row_scales_[origins_[i]]);
  passes_.substitute(lu_, solving_);
  for (std::size_t j = 0; j < lu_.rows; ++j)
    x[column(j)] = static_cast<T>(x[column(j)]) + solving_[j];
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
template class linear_system<long double>;

}  // namespace ec::lib::detail
