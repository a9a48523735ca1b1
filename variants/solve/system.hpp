// One factorisation of a matrix: its copy, its scales, and the choice of pivots.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <ec/context.hpp>
#include <type_traits>

#include "variants/common/order.hpp"
#include "variants/common/scratch.hpp"
#include "variants/solve/balance.hpp"

namespace ec::lib::detail {

/// What the residuals of a system in `T` are computed in.
template <class T>
using residual_of = std::common_type_t<T, double>;

struct index_range {
  std::size_t first = 0;
  std::size_t count = 0;

  [[nodiscard]] std::size_t end() const { return first + count; }
};

template <class T>
class linear_system;

/// The parts in which variants differ: all that pass over a matrix.
template <class T>
struct matrix_passes {
  /// Scales each row by `scale_for` its greatest magnitude, and adds up the magnitudes in each
  /// column of the copy.
  void (*copy_scaled)(matrix_view<const T> a, matrix_view<T> copy, T* row_scales, T* column_sums);
  void (*factorise)(context& ctx, linear_system<T>& system);
  /// Replaces x by the y for which L U y = x.
  void (*substitute)(matrix_view<T> lu, T* x);
  /// The same for the transpose of L U.
  void (*substitute_transposed)(matrix_view<T> lu, T* x);
  /// For each row, the sum of its products with x, and the sum of their magnitudes.
  void (*add_terms)(matrix_view<const T> a, const residual_of<T>* x, residual_of<T>* sums,
                    residual_of<T>* sizes);
  /// `out` becomes the inverse of L U.
  void (*invert)(context& ctx, matrix_view<T> lu, matrix_view<T> out);
};

/// Room for n elements in an odd number of cache lines. With rows so far apart, a column uses every
/// set of the cache.
template <class T>
constexpr std::size_t odd_lines_for(std::size_t n) {
  constexpr std::size_t line = 64 / sizeof(T);
  return round_up(n, line) | line;
}

/// The power of two that brings `magnitude` near 1, and is finite.
template <class T>
T scale_for(T magnitude) {
  constexpr auto exponent = infinity_bits<double>;
  const auto bits = std::bit_cast<key_of<double>>(static_cast<double>(magnitude));
  return 1 / std::max<T>(static_cast<T>(std::bit_cast<double>(bits & exponent)),
                         std::numeric_limits<T>::min());
}

/// A copy of a square matrix, on its way to being the factors of P R A Q = L U. R scales each row
/// by a power of two, P exchanges rows, Q is an order of the columns, and L has ones on its
/// diagonal.
template <class T>
class linear_system {
 public:
  /// With rows scaled to like sizes. Throws `std::invalid_argument` if an element is not finite.
  linear_system(const char* function, context& ctx, const matrix_passes<T>& passes,
                matrix_view<const T> a);

  /// Not scaled, but in that order and with those weights, which must outlive it.
  template <class Given>
  linear_system(const matrix_passes<T>& passes, matrix_view<const Given> a, const balance& order)
      : linear_system(passes, a.rows) {
    order_ = &order;
    std::ranges::copy(order.rows, origins_);
    for (std::size_t i = 0; i < a.rows; ++i) {
      row_scales_[i] = 1;
      for (std::size_t j = 0; j < a.rows; ++j) lu_(i, j) = a(origins_[i], order.columns[j]);
    }
  }

  linear_system(const linear_system&) = delete;
  linear_system& operator=(const linear_system&) = delete;

  void factorise(context& ctx) { passes_.factorise(ctx, *this); }

  /// That overwrites this with L and U.
  [[nodiscard]] matrix_view<T> lu() const { return lu_; }

  /// Which of A's rows and columns these are.
  [[nodiscard]] std::size_t row(std::size_t i) const { return origins_[i]; }
  [[nodiscard]] std::size_t column(std::size_t j) const {
    return order_ != nullptr ? order_->columns[j] : j;
  }

  /// If not, a pivot is the greatest of its candidates.
  [[nodiscard]] bool has_weights() const { return order_ != nullptr; }
  /// The row for pivot k. Its candidates, from the diagonal down, are `step` apart.
  [[nodiscard]] std::size_t heaviest(std::size_t k, const T* candidates, std::size_t step) const;

  /// Makes row j that of pivot k, so far only in these columns. It is inlined for the sake of its
  /// caller's vectors, as is the next.
  [[gnu::always_inline]] void exchange(std::size_t k, std::size_t j, index_range columns) {
    partners_[k] = j;
    std::swap(origins_[k], origins_[j]);
    repeat_exchanges({k, 1}, columns);
  }

  /// Those of these pivots, in other columns.
  [[gnu::always_inline]] void repeat_exchanges(index_range pivots, index_range columns) const {
    for (std::size_t k = pivots.first; k < pivots.end(); ++k) {
      T* const row = &lu_(k, columns.first);
      if (partners_[k] != k)
        std::swap_ranges(row, row + columns.count, &lu_(partners_[k], columns.first));
    }
  }

  /// For one with scaled rows: whether those were of like sizes already, and its columns are.
  [[nodiscard]] bool is_even() const;
  /// And once it is factorised: whether it is clearly not singular to working precision.
  [[nodiscard]] bool is_well_conditioned() const;

  /// Adds to x the solution for b, and rounds it to `T`.
  void add_solution(const residual_of<T>* b, residual_of<T>* x) const;

  /// Turns these rows of the inverse of L U into those of the inverse of A Q.
  void finish_inverse(matrix_view<T> rows) const;

 private:
  linear_system(const matrix_passes<T>& passes, std::size_t n);

  void copy_scaled(context& ctx, matrix_view<const T> a);

  const matrix_passes<T>& passes_;
  scratch<T> storage_;
  matrix_view<T> lu_;
  /// These two are by A's own numbering. The sums are of magnitudes, after R.
  T* row_scales_;
  T* column_sums_;
  /// Room for a vector each, so that a solution and the estimate can be made at once.
  T* solving_;
  T* estimating_;
  boost::container::small_vector<std::size_t, 16> indices_;
  /// For each row, which of A's it is, and with which it was exchanged.
  std::size_t* origins_;
  std::size_t* partners_;
  const balance* order_ = nullptr;
};

}  // namespace ec::lib::detail
