// The two points of a set that are nearest to each other. Where pairs tie, which one is returned
// depends on the variant; distances below 1e-150 all tie.
#pragma once

#include <ec/bundle.hpp>
#include <span>

namespace ec::lib {

struct point {
  double x = 0;
  double y = 0;
};

struct point_pair {
  /// Indices, of which `first` is the lower.
  std::size_t first = 0;
  std::size_t second = 0;
  double distance = 0;
};

/// There must be two points or more, with coordinates within 1e150 of zero.
EC_BUNDLE
EC_METRIC(points.size())
EC_API point_pair closest_pair(std::span<const point> points);

}  // namespace ec::lib
