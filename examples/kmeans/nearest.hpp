// The stages that the descriptions share, in floats or doubles.
#pragma once

#include <ec/mapreduce.hpp>

namespace kmeans {
namespace mr = ec::mr;

/// The index of the centre that is nearest to a point, and the square of its distance.
auto nearest(const auto& point, auto centres) {
  const auto square_to = [&](auto centre) {
    return mr::sum(mr::zip(point, centre) |
                   mr::map([](auto p, auto c) { return (p - c) * (p - c); }));
  };
  return mr::argmin(mr::rows(centres) | mr::map(square_to));
}

auto nearest_to_each(auto points, auto centres) {
  return mr::rows(points) | mr::map([=](auto point) { return nearest(point, centres); });
}

auto keyed_by_nearest(auto points, auto centres) {
  const auto keyed = [=](auto point) {
    return std::tuple(nearest(point, centres).index, point, 1);
  };
  return mr::rows(points) | mr::map(keyed);
}

}  // namespace kmeans
