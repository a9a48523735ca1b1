// What the variants of ec::lib::closest_pair share.
#pragma once

#include <algorithm>
#include <cmath>
#include <ec/lib/closest_pair.hpp>
#include <limits>

#include "variants/common/shapes.hpp"

namespace ec::lib::detail {

struct bounds {
  point least;
  point greatest;
};

/// Refuses too few points, and those whose squared distances could overflow.
inline bounds check_points(std::span<const point> points) {
  if (points.size() < 2) refuse("closest_pair", "it needs two points, and has {}", {points.size()});
  bounds box{points[0], points[0]};
  for (const point& each : points) {
    if (!(std::abs(each.x) <= 1e150 && std::abs(each.y) <= 1e150)) {
      refuse("closest_pair", "point {} has a coordinate that is a NaN or beyond 1e150",
             {static_cast<std::size_t>(&each - points.data())});
    }
    box.least = {std::min(box.least.x, each.x), std::min(box.least.y, each.y)};
    box.greatest = {std::max(box.greatest.x, each.x), std::max(box.greatest.y, each.y)};
  }
  return box;
}

/// The closest of the pairs that it has been shown.
class closest_so_far {
 public:
  explicit closest_so_far(std::span<const point> points) : points_(points) {}

  /// Returns whether this pair is closer.
  bool consider(std::size_t i, std::size_t j) {
    const double dx = points_[i].x - points_[j].x;
    const double dy = points_[i].y - points_[j].y;
    const double square = (dx * dx) + (dy * dy);
    if (square >= square_) return false;
    square_ = square;
    first_ = i;
    second_ = j;
    return true;
  }

  void consider(const closest_so_far& other) {
    if (other.square_ < square_) *this = other;
  }

  [[nodiscard]] double square() const { return square_; }

  [[nodiscard]] point_pair result() const {
    const point a = points_[first_];
    const point b = points_[second_];
    return {std::min(first_, second_), std::max(first_, second_), std::hypot(a.x - b.x, a.y - b.y)};
  }

 private:
  std::span<const point> points_;
  double square_ = std::numeric_limits<double>::infinity();
  std::size_t first_ = 0;
  std::size_t second_ = 1;
};

}  // namespace ec::lib::detail
