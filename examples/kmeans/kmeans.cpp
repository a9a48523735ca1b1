#include "kmeans.hpp"

#include <algorithm>
#include <limits>
#include <random>
#include <stdexcept>
#include <string>

namespace kmeans {
namespace {

/// Each is a point, drawn in proportion to the square of its distance from the earlier ones.
std::vector<float> seeds(points_view points, std::size_t clusters) {
  std::mt19937_64 random;
  std::vector<float> centres;
  std::vector<std::uint32_t> labels(points.rows);
  std::vector<float> squares(points.rows);
  std::vector<float> weights(points.rows, std::numeric_limits<float>::max());
  for (std::size_t found = 0; found < clusters; ++found) {
    if (std::ranges::none_of(weights, [](float weight) { return weight > 0; })) {
      throw std::invalid_argument("there are only " + std::to_string(found) +
                                  " different points, so there cannot be " +
                                  std::to_string(clusters) + " clusters");
    }
    const float* chosen =
        points.row(std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(random));
    centres.insert(centres.end(), chosen, chosen + points.columns);
    label(points, {chosen, 1, points.columns}, labels, squares);
    std::ranges::transform(weights, squares, weights.begin(), std::ranges::min);
  }
  return centres;
}

}  // namespace

clustering cluster(points_view points, std::size_t clusters) {
  clustering found{seeds(points, clusters), std::vector<std::uint32_t>(points.rows)};
  const points_view centres{found.centres.data(), clusters, points.columns};
  std::vector<double> sums(found.centres.size());
  std::vector<std::uint32_t> counts(clusters);
  for (; !found.has_settled && found.rounds < 300; ++found.rounds) {
    gather(points, centres, {sums.data(), clusters, points.columns}, counts);
    found.has_settled = true;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const std::uint32_t count = counts[i / points.columns];
      const float moved = count == 0 ? found.centres[i] : static_cast<float>(sums[i] / count);
      found.has_settled = found.has_settled && moved == found.centres[i];
      found.centres[i] = moved;
    }
  }
  std::vector<float> squares(points.rows);
  label(points, centres, found.labels, squares);
  return found;
}

}  // namespace kmeans
