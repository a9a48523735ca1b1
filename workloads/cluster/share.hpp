// What a platform is asked to do at one time, and how it does it. A share has a time as well as
// units, so units that prove dearer than was thought come back for others to run.
#pragma once

#include <atomic>

#include "workloads/cluster/grid.hpp"
#include "workloads/cluster/ledger.hpp"

namespace ec::detail::workloads {

struct share_request {
  struct part {
    /// Its index in `tasks`.
    std::size_t task;
    grid cells;
    std::uint64_t first;
    std::uint64_t count;
    /// No call of this part starts after it has taken so long.
    double seconds;
  };

  std::vector<bytes> tasks;
  std::vector<part> parts;
  /// Nor does any after the share has.
  double seconds;
};

/// What some calls took together.
struct reading {
  double calls = 0;
  double units = 0;
  double seconds = 0;
  /// For each of the platform's meters.
  std::vector<double> metrics{};

  reading& operator+=(const reading& other);
};

struct part_outcome {
  /// From the part's first unit on.
  std::vector<finished_share> results;
  reading total;
  /// The call with the fewest units.
  reading smallest;
  /// Of the call after those. Empty if there was none.
  std::string failure;
};

/// For each of the parts that were begun, which is at least the first.
using share_outcome = std::vector<part_outcome>;

share_outcome run_share(const packed_workload& kind, const ec::work::platform& on,
                        const share_request& share, const std::atomic<bool>& stops);

}  // namespace ec::detail::workloads
