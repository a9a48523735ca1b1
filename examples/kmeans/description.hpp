#pragma once

#include <ec/mapreduce.hpp>

#include "kmeans.hpp"

namespace kmeans {
namespace mr = ec::mr;

/// The index of the centre that is nearest to a point, and the square of its distance.
auto nearest(const auto& point, points_view centres) {
  const auto square_to = [&](auto centre) {
    return mr::sum(mr::zip(point, centre) |
                   mr::map([](auto p, auto c) { return (p - c) * (p - c); }));
  };
  return mr::argmin(mr::rows(centres) | mr::map(square_to));
}

EC_MAPREDUCE(gather)
inline auto by_centre(points_view points, points_view centres, ec::lib::matrix_view<double> sums,
                      std::span<std::uint32_t> counts) {
  const auto keyed = [=](auto point) {
    return std::tuple(nearest(point, centres).index, point, 1);
  };
  return mr::rows(points) | mr::map(keyed) | mr::reduce_by_key(mr::sum, sums, counts);
}

EC_MAPREDUCE(label)
inline auto each_point(points_view points, points_view centres, std::span<std::uint32_t> labels,
                       std::span<float> squares) {
  return mr::rows(points) | mr::map([=](auto point) { return nearest(point, centres); }) |
         mr::store(squares, labels);
}

}  // namespace kmeans
