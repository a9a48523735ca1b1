// Square linear systems, by LU factorisation with partial pivoting. The matrix must be finite.
//
// The units of the rows and columns do not matter: to scale them by powers of two changes neither
// whether a system is solved, nor how well. A solution is checked, and refined until it is exact
// for a system that differs by a few roundings in each element, or stops improving. A matrix that
// is badly scaled or nearly singular takes several times as long.
#pragma once

#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>
#include <span>
#include <stdexcept>

namespace ec::lib {

/// Thrown, before any output changes, for a matrix that is singular to working precision: however
/// its rows and columns are scaled, its estimated condition number is 1 / (2 epsilon) or more.
class EC_API singular_matrix : public std::domain_error {
 public:
  using std::domain_error::domain_error;
};

/// Finds the x for which a x = b.
EC_BUNDLE
EC_METRIC(a.rows)
EC_API void solve(matrix_view<const float> a, std::span<const float> b, std::span<float> x);

EC_BUNDLE
EC_METRIC(a.rows)
EC_API void solve(matrix_view<const double> a, std::span<const double> b, std::span<double> x);

EC_BUNDLE
EC_METRIC(a.rows)
EC_API void inverse(matrix_view<const float> a, matrix_view<float> out);

EC_BUNDLE
EC_METRIC(a.rows)
EC_API void inverse(matrix_view<const double> a, matrix_view<double> out);

}  // namespace ec::lib
