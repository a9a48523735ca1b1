// The matrix product c = a b. Variants add in different orders, so the last bits may differ.
#pragma once

#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>

namespace ec::lib {

EC_BUNDLE
EC_METRIC(a.rows* a.columns* b.columns)
EC_API void matmul(matrix_view<const float> a, matrix_view<const float> b, matrix_view<float> c);

EC_BUNDLE
EC_METRIC(a.rows* a.columns* b.columns)
EC_API void matmul(matrix_view<const double> a, matrix_view<const double> b, matrix_view<double> c);

}  // namespace ec::lib
