#include <numeric>

#include "variants/closest_pair/search.hpp"

namespace ec::lib::detail {
namespace {

/// `order` comes in sorted by x, and goes out sorted by y. `room` has as many places.
void divide(std::span<const point> points, std::span<std::size_t> order, std::size_t* room,
            closest_so_far& best) {
  if (order.size() < 2) return;
  const auto left = order.first(order.size() / 2);
  const auto right = order.subspan(left.size());
  const double middle = points[right.front()].x;
  divide(points, left, room, best);
  divide(points, right, room, best);
  std::merge(left.begin(), left.end(), right.begin(), right.end(), room,
             [&](std::size_t i, std::size_t j) { return points[i].y < points[j].y; });
  std::copy_n(room, order.size(), order.begin());

  const auto is_near = [&](double a, double b) { return (a - b) * (a - b) < best.square(); };
  std::size_t* near_end = room;
  for (const std::size_t i : order) {
    if (!is_near(points[i].x, middle)) continue;
    for (const std::size_t* j = near_end; j != room && is_near(points[i].y, points[j[-1]].y); --j) {
      best.consider(i, j[-1]);
    }
    *near_end++ = i;
  }
}

}  // namespace

// It takes n log n however the points lie.
EC_VARIANT(closest_pair)
EC_REQUIRES(points.size() > 48)
point_pair closest_by_halves(std::span<const point> points) {
  check_points(points);
  const scratch<std::size_t> order(points.size());
  const scratch<std::size_t> room(points.size());
  std::iota(order.data(), order.data() + points.size(), 0);
  std::sort(order.data(), order.data() + points.size(),
            [&](std::size_t i, std::size_t j) { return points[i].x < points[j].x; });
  closest_so_far best(points);
  divide(points, order.span(), room.data(), best);
  return best.result();
}

EC_VARIANT(closest_pair)
EC_REFERENCE
point_pair closest_of_all_pairs(std::span<const point> points) {
  check_points(points);
  closest_so_far best(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) best.consider(i, j);
  }
  return best.result();
}

}  // namespace ec::lib::detail
