// From models to a partitioning problem, and from its answer to what each platform is to run.
#pragma once

#include "workloads/cluster/run_state.hpp"

namespace ec::detail::workloads {

using limit_map = std::map<std::string, double>;

struct assignment {
  /// The index of the stretch that it is a part of.
  std::size_t origin;
  stretch units;
};

struct schedule {
  /// For each platform.
  std::vector<std::vector<assignment>> queues;
  double seconds;
  double least_seconds;
  /// For each limit.
  std::vector<double> totals;
};

/// Stretches are divided only between cells.
schedule make_schedule(const run_state& run, std::span<const stretch> wanted,
                       const limit_map& limits);

/// The least of a metric that any schedule takes.
double least_total(const run_state& run, std::span<const stretch> wanted,
                   const std::string& metric);

/// Throws `std::invalid_argument` unless some platform has it.
void check_meter(const run_state& run, const std::string& metric);

}  // namespace ec::detail::workloads
