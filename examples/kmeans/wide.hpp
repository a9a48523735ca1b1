// The bundles of kmeans.hpp, for values that floats cannot tell apart.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>
#include <span>

namespace kmeans::wide {

using points_view = ec::lib::matrix_view<const double>;

EC_BUNDLE
EC_METRIC(points.rows)
void gather(points_view points, points_view centres, ec::lib::matrix_view<double> sums,
            std::span<std::uint32_t> counts);

EC_BUNDLE
EC_METRIC(points.rows)
void label(points_view points, points_view centres, std::span<std::uint32_t> labels,
           std::span<double> squares);

}  // namespace kmeans::wide
