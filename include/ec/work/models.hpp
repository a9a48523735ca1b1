// What a task takes, and how accurate it is, as functions of its number of units.
// Dependency: ecbundle-work. See docs/partitioning.md.
#pragma once

#include <cmath>
#include <cstdint>
#include <ec/detail/api.hpp>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace ec::work {

struct sample {
  double units;
  double value;
};

/// Of time, or of a metric such as cost or energy.
struct linear_model {
  double beta = 0;
  double gamma = 0;

  [[nodiscard]] double operator()(double units) const { return (beta * units) + gamma; }
  bool operator==(const linear_model&) const = default;
};

/// Of the error that is left after so many units.
struct accuracy_model {
  double alpha = 0;

  [[nodiscard]] double operator()(double units) const { return alpha / std::sqrt(units); }
  [[nodiscard]] double units_for(double error) const { return std::pow(alpha / error, 2); }
  bool operator==(const accuracy_model&) const = default;
};

/// Least squares of the relative errors, with neither coefficient negative. Both fits throw
/// `std::invalid_argument` unless there are samples, with positive units and no negative value.
EC_API linear_model fit_linear(std::span<const sample> samples);

/// Least squares, with more weight on larger samples, whose errors are known better.
EC_API accuracy_model fit_accuracy(std::span<const sample> samples);

/// One task on one platform.
struct platform_model {
  /// In seconds.
  linear_model latency{};
  /// By the names of the platform's meters.
  std::map<std::string, linear_model> metrics{};
  /// The most units that were timed.
  std::uint64_t benchmarked = 0;

  bool operator==(const platform_model&) const = default;
};

struct task_model {
  /// For people.
  std::string name{};
  std::optional<accuracy_model> accuracy{};
  /// How many units that was fitted on. No run to an accuracy takes fewer.
  std::uint64_t pilot = 0;
  std::map<std::string, platform_model> platforms{};

  bool operator==(const task_model&) const = default;
};

/// By a fingerprint of the task's fields and the workload's name.
using models = std::map<std::string, task_model>;

/// Both throw `std::runtime_error`. A failed save leaves the file as it was.
EC_API models load_models(const std::filesystem::path& file);
EC_API void save_models(const models& all, const std::filesystem::path& file);

}  // namespace ec::work
