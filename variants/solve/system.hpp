// One factorisation of a matrix, without its cubic parts: the copy, the choice of pivots, and
// substitution with one vector.
#pragma once

#include <type_traits>
#include <vector>

#include "variants/common/scratch.hpp"
#include "variants/solve/balance.hpp"

namespace ec::lib::detail {

/// What the residuals of a system in `T` are computed in.
template <class T>
using residual_of = std::common_type_t<T, double>;

/// A copy of a square matrix, on its way to being the factors of P R A Q = L U. R scales each row
/// by a power of two, P exchanges rows, Q is an order of the columns, and L has ones on its
/// diagonal.
template <class T>
class linear_system {
 public:
  /// With rows scaled to like sizes. Throws `std::invalid_argument` if an element is not finite.
  linear_system(const char* function, matrix_view<const T> a);

  /// Not scaled, but in that order and with those weights, which must outlive it.
  template <class Given>
  linear_system(matrix_view<const Given> a, const balance& order) : linear_system(a.rows) {
    order_ = &order;
    origins_ = order.rows;
    for (std::size_t i = 0; i < a.rows; ++i) {
      row_scales_[i] = 1;
      for (std::size_t j = 0; j < a.rows; ++j) lu_(i, j) = a(origins_[i], order.columns[j]);
    }
  }

  /// A variant overwrites this with L and U.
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

  /// Exchanges two whole rows.
  void exchange(std::size_t i, std::size_t j);

  /// For one with scaled rows: whether those were of like sizes already, and its columns are.
  [[nodiscard]] bool is_even() const;
  /// And once it is factorised: whether it is clearly not singular to working precision.
  [[nodiscard]] bool is_well_conditioned() const;

  /// Adds to x the solution for b.
  void add_solution(const residual_of<T>* b, T* x) const;

  /// Turns these rows of the inverse of L U into those of the inverse of A Q.
  void finish_inverse(matrix_view<T> rows) const;

 private:
  explicit linear_system(std::size_t n);

  void substitute(T* x) const;
  void substitute_transposed(T* x) const;

  scratch<T> storage_;
  matrix_view<T> lu_;
  /// These two are by A's own numbering. The sums are of magnitudes, after R.
  T* row_scales_;
  T* column_sums_;
  /// Room for one vector.
  T* work_;
  std::vector<std::size_t> origins_;
  const balance* order_ = nullptr;
};

}  // namespace ec::lib::detail
