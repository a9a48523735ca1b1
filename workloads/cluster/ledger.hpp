// The results of some of a job's units. Two are merged as soon as they are the halves of an aligned
// power of two, and at no other time, so the order in which they come leaves no trace.
#pragma once

#include <ec/work/cluster.hpp>

namespace ec::detail::workloads {

struct finished_share {
  std::uint64_t first;
  std::uint64_t count;
  bytes result;
};

class ledger {
 public:
  /// Returns how many of its units are new. Shares that overlap must lie one within the other.
  std::uint64_t add(const packed_workload& kind, finished_share share);
  void add(const packed_workload& kind, ledger other);

  [[nodiscard]] bool has_all(std::uint64_t first, std::uint64_t count) const;
  [[nodiscard]] std::uint64_t units() const { return units_; }

  /// Of all the units, among which there must be no gap.
  [[nodiscard]] bytes result(const packed_workload& kind) const;

  [[nodiscard]] std::vector<finished_share> shares() && { return std::move(shares_); }

 private:
  /// In order.
  std::vector<finished_share> shares_;
  std::uint64_t units_ = 0;
};

}  // namespace ec::detail::workloads
