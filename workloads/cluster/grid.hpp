// Where a job is cut into calls of its workload's `run`. Each call is one cell. The cells depend on
// the job alone, and never on time or on the platforms, so that its result does not either.
#pragma once

#include <cstdint>

namespace ec::detail::workloads {

/// A pilot runs in rounds that each double its units. This is the number of batches in a round.
inline constexpr std::uint64_t pilot_batches = 8;

struct grid {
  /// Of the job, or zero if it has an accuracy.
  std::uint64_t units;
  /// If it has, the size of its pilot's first batches. No cell straddles two batches.
  std::uint64_t batch;
  /// A power of two.
  std::uint64_t grain;

  struct cell {
    std::uint64_t first;
    std::uint64_t end;
  };

  [[nodiscard]] cell around(std::uint64_t unit) const;

  /// Roughly how many cells these units meet.
  [[nodiscard]] double calls_in(std::uint64_t first, std::uint64_t count) const;
};

}  // namespace ec::detail::workloads
