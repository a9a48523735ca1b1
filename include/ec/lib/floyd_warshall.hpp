// The shortest paths between all pairs of vertices, in place. `distances(i, j)` comes in as the
// weight of the edge from i to j, or infinity for none, and goes out as the length of the shortest
// path; that is 0 from a vertex to itself.
//
// Weights may be negative. A cycle whose rounded length is negative throws `std::domain_error`, and
// a NaN or minus infinity `std::invalid_argument`; either leaves the matrix as it was.
#pragma once

#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>

namespace ec::lib {

EC_BUNDLE
EC_METRIC(distances.rows)
EC_API void floyd_warshall(matrix_view<float> distances);

EC_BUNDLE
EC_METRIC(distances.rows)
EC_API void floyd_warshall(matrix_view<double> distances);

}  // namespace ec::lib
