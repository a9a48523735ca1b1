// Lloyd's algorithm. Points and centres are the rows of matrices.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>
#include <span>
#include <string>
#include <vector>

namespace kmeans {

using points_view = ec::lib::matrix_view<const float>;

/// For each centre, the sum of the points that are nearest to it, and their number.
EC_BUNDLE
EC_METRIC(points.rows)
void gather(points_view points, points_view centres, ec::lib::matrix_view<double> sums,
            std::span<std::uint32_t> counts);

/// For each point, the nearest centre and the square of the distance to it.
EC_BUNDLE
EC_METRIC(points.rows)
void label(points_view points, points_view centres, std::span<std::uint32_t> labels,
           std::span<float> squares);

struct clustering {
  /// A row for each cluster.
  std::vector<double> centres{};
  std::vector<std::uint32_t> labels;
  int rounds = 0;
  bool has_settled = false;
  bool is_in_floats = false;
  /// Of `gather`.
  std::string variant{};
};

/// From k-means++ seeds, until no centre moves or 300 rounds have passed; in floats if they hold
/// the points. Throws `std::invalid_argument` unless there are that many different points.
clustering cluster(ec::lib::matrix_view<const double> points, std::size_t clusters);

}  // namespace kmeans
