#pragma once

#include <ec/lib/closest_pair.hpp>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

EC_ADAPTER(closest_pair)
inline std::vector<point> scattered_points(std::size_t size, std::mt19937_64& random) {
  const auto coordinates = random_values<double>(2 * size, random);
  std::vector<point> points(size);
  for (std::size_t i = 0; i < size; ++i) points[i] = {coordinates[2 * i], coordinates[(2 * i) + 1]};
  return points;
}

EC_CHECK(closest_pair)
inline bool is_as_close(std::span<const point> points, const point_pair& expected,
                        const point_pair& actual) {
  if (actual.first >= actual.second || actual.second >= points.size()) return false;
  const point a = points[actual.first];
  const point b = points[actual.second];
  return actual.distance == std::hypot(a.x - b.x, a.y - b.y) &&
         std::abs(actual.distance - expected.distance) <= 1e-15 * expected.distance;
}

}  // namespace ec::lib::detail
