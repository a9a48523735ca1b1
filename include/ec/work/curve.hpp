// What time buys: a Pareto curve. Dependency: ecbundle-work. See docs/partitioning.md.
#pragma once

#include <ec/detail/api.hpp>
#include <optional>
#include <string>
#include <vector>

namespace ec::work {

struct curve_options {
  /// The metric to bound. If empty, the error is: as a multiple of each job's accuracy.
  std::string metric{};
  /// By default 8, 4, 2 and 1 for the error; for a metric, five from the least that is possible to
  /// what the fastest run takes.
  std::vector<double> bounds{};
  /// Whether to run each point as well.
  bool measures = true;
};

struct curve_point {
  double bound;
  double predicted_seconds;
  /// No allocation within the bound is predicted to be faster than this.
  double least_seconds;
  std::optional<double> measured_seconds{};
  /// The metric, or the worst of the jobs' errors.
  std::optional<double> measured_value{};
};

struct curve {
  /// What is bounded.
  std::string name;
  std::vector<curve_point> points;
};

EC_API std::string as_table(const curve& shown);
EC_API std::string as_svg(const curve& shown);

}  // namespace ec::work
