#include "kmeans.hpp"

#include <algorithm>
#include <cmath>
#include <ec/introspect.hpp>
#include <random>
#include <stdexcept>

#include "base/text.hpp"
#include "wide.hpp"

namespace kmeans {
namespace {

using ec::lib::matrix_view;

template <class Real, auto Gather, auto Label>
class lloyd {
 public:
  explicit lloyd(matrix_view<const Real> points) : points_(points) {}

  clustering run(std::size_t clusters) && {
    std::vector<Real> found = seeds(clusters);
    const matrix_view<const Real> centres{found.data(), clusters, points_.columns};
    std::vector<double> cells(found.size());
    const matrix_view<double> sums{cells.data(), clusters, points_.columns};
    std::vector<std::uint32_t> counts(clusters);
    for (; !made_.has_settled && made_.rounds < 300; ++made_.rounds) {
      Gather(points_, centres, sums, counts);
      made_.has_settled = true;
      made_.centres.clear();
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::uint32_t count = counts[i / points_.columns];
        const double mean = made_.centres.emplace_back(count == 0 ? found[i] : cells[i] / count);
        made_.has_settled = made_.has_settled && static_cast<Real>(mean) == found[i];
        found[i] = static_cast<Real>(mean);
      }
    }
    made_.variant = ec::bundle_of<Gather>().select(points_, centres, sums, counts).name();
    Label(points_, centres, made_.labels, squares_);
    return std::move(made_);
  }

 private:
  /// Each is a point, drawn in proportion to the square of its distance from the earlier ones.
  std::vector<Real> seeds(std::size_t clusters) {
    std::mt19937_64 random;
    std::vector<Real> centres;
    std::vector<Real> weights(points_.rows, 1);
    for (std::size_t found = 0; found < clusters; ++found) {
      if (std::ranges::none_of(weights, [](Real weight) { return weight > 0; })) {
        throw std::invalid_argument("there are only " + std::to_string(found) +
                                    " different points, so there cannot be " +
                                    std::to_string(clusters) + " clusters");
      }
      const Real* chosen = points_.row(
          std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(random));
      centres.insert(centres.end(), chosen, chosen + points_.columns);
      Label(points_, {chosen, 1, points_.columns}, made_.labels, squares_);
      if (found == 0) weights = squares_;
      std::ranges::transform(weights, squares_, weights.begin(), std::ranges::min);
    }
    return centres;
  }

  matrix_view<const Real> points_;
  std::vector<Real> squares_ = std::vector<Real>(points_.rows);
  clustering made_{.labels = std::vector<std::uint32_t>(points_.rows),
                   .is_in_floats = std::is_same_v<Real, float>};
};

/// With a digit to spare for the means, and a square that is in range.
bool fits_a_float(double value) {
  using namespace ec::detail;
  return value == 0 || (std::abs(value) > 1e-9 && std::abs(value) < 1e15 &&
                        number_in<double>(significant_digits(value, 5)) == value);
}

}  // namespace

clustering cluster(matrix_view<const double> points, std::size_t clusters) {
  const std::span values(points.data, points.rows * points.columns);
  if (!std::ranges::all_of(values, fits_a_float))
    return lloyd<double, wide::gather, wide::label>(points).run(clusters);
  const std::vector<float> narrow(values.begin(), values.end());
  return lloyd<float, gather, label>({narrow.data(), points.rows, points.columns}).run(clusters);
}

}  // namespace kmeans
