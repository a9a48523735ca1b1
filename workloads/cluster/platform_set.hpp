// All the platforms of a cluster, as the first rank sees them: each runs a share when asked to, on
// a thread of its own. A share may never end, so that thread owns all that it uses.
#pragma once

#include <thread>

#include "base/clock.hpp"
#include "workloads/cluster/share.hpp"

namespace ec::detail::workloads {

std::string host_name();

class platform_set : immovable {
 public:
  struct member {
    /// With the machine's, and the rank.
    std::string name;
    std::vector<std::string> meters;
    std::size_t rank;
    /// Among that rank's platforms.
    int index;
  };

  struct arrival {
    std::size_t platform;
    share_outcome outcome;
    /// Of the link to another rank.
    std::exception_ptr failure;
  };

  platform_set(packed_workload given, const ranks& all, std::vector<ec::work::platform> own);
  ~platform_set();

  [[nodiscard]] const packed_workload& kind() const;
  [[nodiscard]] bool leads() const;
  [[nodiscard]] const std::vector<member>& members() const;

  /// Returns when the first rank's set is destroyed.
  void serve();

  /// The platform is busy from now until `wait` returns its outcome.
  void start(std::size_t platform, share_request share);
  [[nodiscard]] bool is_busy(std::size_t platform) const { return is_busy_[platform]; }
  std::optional<arrival> wait(double seconds);

  /// Asks its share to end early. The destructor waits for it until `seconds` from now.
  void forsake(std::size_t platform, double seconds);

  /// Ends the threads of those that are not busy. `start` makes them again.
  void rest();

 private:
  struct shared;

  /// Joins the threads that end by `deadline`, and leaves the others to themselves.
  void let_go(double deadline);

  std::shared_ptr<shared> shared_;
  std::vector<std::thread> threads_;
  std::vector<bool> is_busy_;
  double waits_until_ = 0;
  bool has_served_ = false;
};

}  // namespace ec::detail::workloads
