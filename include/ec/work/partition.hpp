// Dividing tasks among unequal platforms. Dependency: ecbundle-work. See docs/partitioning.md.
#pragma once

#include <chrono>
#include <cstdint>
#include <ec/detail/api.hpp>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace ec::work {

/// Indexed `[platform][task]`.
using matrix = std::vector<std::vector<double>>;

/// In place of a task's work, where it cannot run.
inline constexpr double cannot = std::numeric_limits<double>::infinity();

/// A bound on the sum, over all platforms, of a metric such as cost or energy.
struct limit {
  std::string name;
  double most;
  /// What a whole task takes, and what any share of it takes besides. Empty `setup` is zero.
  matrix work;
  matrix setup{};
};

struct problem {
  /// In seconds, and otherwise as in a `limit`.
  matrix work;
  matrix setup{};
  std::vector<limit> limits{};
};

enum class method : std::uint8_t { best, proportional, anneal, milp };

struct partition_options {
  work::method method = method::anneal;
  /// By default 1.5 s, or 0.1 ms for each entry of `work` if that is more.
  std::optional<std::chrono::duration<double>> time_limit{};
  /// The search ends at this gap.
  double tolerance = 1e-4;
};

struct partitioning {
  /// Each task's shares add up to one.
  matrix allocation;
  /// When the last platform finishes.
  double makespan = 0;
  /// No allocation finishes sooner.
  double lower_bound = 0;
  /// For each limit.
  std::vector<double> totals{};

  /// 0.02 if the makespan is 2% above the bound.
  [[nodiscard]] double gap() const {
    return makespan > lower_bound ? (makespan / lower_bound) - 1 : 0;
  }
};

/// No allocation was found that keeps to the limits.
class EC_API infeasible : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws `std::invalid_argument`, naming the entry, for ragged, negative or unplaceable input.
EC_API partitioning partition(const problem& given, const partition_options& options = {});

}  // namespace ec::work
