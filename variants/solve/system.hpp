// All of solve and inverse but their cubic parts: scaling, the test for singularity, and
// substitution with one vector.
#pragma once

#include <ec/lib/solve.hpp>
#include <vector>

#include "variants/common/scratch.hpp"

namespace ec::lib::detail {

/// A copy of a square matrix, on its way to being the factors of P R A = L U. R scales each row by
/// a power of two, P exchanges rows, and L has ones on its diagonal.
template <class T>
class linear_system {
 public:
  /// Throws `std::invalid_argument` if an element is not finite.
  linear_system(const char* function, matrix_view<const T> a);

  /// A variant overwrites this with L and U.
  [[nodiscard]] matrix_view<T> lu() const { return lu_; }

  /// Exchanges two whole rows.
  void exchange(std::size_t i, std::size_t j);

  /// Once it is factorised. Throws `singular_matrix`.
  void check_condition() const;

  void solve(std::span<const T> b, std::span<T> x) const;

  /// Turns these rows of the inverse of L U into those of the inverse of A.
  void finish_inverse(matrix_view<T> rows) const;

 private:
  void substitute(T* x) const;
  void substitute_transposed(T* x) const;

  const char* function_;
  scratch<T> storage_;
  matrix_view<T> lu_;
  /// These two are by A's own numbering. The sums are of magnitudes, after R.
  T* row_scales_;
  T* column_sums_;
  /// Room for one vector.
  T* work_;
  /// For each row of `lu_`, which of A's it was.
  std::vector<std::size_t> origins_;
};

}  // namespace ec::lib::detail
