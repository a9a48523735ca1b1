#pragma once

#include "nearest.hpp"
#include "wide.hpp"

namespace kmeans::wide {

EC_MAPREDUCE(wide::gather)
inline auto by_centre(points_view points, points_view centres, ec::lib::matrix_view<double> sums,
                      std::span<std::uint32_t> counts) {
  return keyed_by_nearest(points, centres) | mr::reduce_by_key(mr::sum, sums, counts);
}

EC_MAPREDUCE(wide::label)
inline auto each_point(points_view points, points_view centres, std::span<std::uint32_t> labels,
                       std::span<double> squares) {
  return nearest_to_each(points, centres) | mr::store(squares, labels);
}

}  // namespace kmeans::wide
