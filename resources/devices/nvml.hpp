// What NVIDIA's management library knows of other processes. It is loaded if it is there.
#pragma once

#include <atomic>
#include <ec/detail/api.hpp>
#include <string>

namespace ec::detail {

/// For one GPU, of any back end.
class EC_API nvml_monitor {
 public:
  /// Whether other processes have kept it at least half busy of late. It asks twice a second at
  /// most, and is false where the driver cannot tell.
  bool is_busy_elsewhere(const std::string& pci_address);

  /// This process is about to use it.
  void note_use() { is_used_.store(true, std::memory_order_relaxed); }

 private:
  std::atomic<double> next_look_{0};
  std::atomic<double> last_used_{-1e9};
  std::atomic<bool> is_used_{false};
  std::atomic<bool> is_busy_{false};
};

}  // namespace ec::detail
