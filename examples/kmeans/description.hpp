#pragma once

#include "kmeans.hpp"
#include "nearest.hpp"

namespace kmeans {

EC_MAPREDUCE(gather)
inline auto by_centre(points_view points, points_view centres, ec::lib::matrix_view<double> sums,
                      std::span<std::uint32_t> counts) {
  return keyed_by_nearest(points, centres) | mr::reduce_by_key(mr::sum, sums, counts);
}

EC_MAPREDUCE(label)
inline auto each_point(points_view points, points_view centres, std::span<std::uint32_t> labels,
                       std::span<float> squares) {
  return nearest_to_each(points, centres) | mr::store(squares, labels);
}

}  // namespace kmeans
