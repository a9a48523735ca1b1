// The runtime's side of devices and their kinds. Never freed.
#pragma once

#include <atomic>
#include <ec/device.hpp>
#include <mutex>

#include "base/cancellation.hpp"
#include "resources/counted/pool.hpp"
#include "resources/devices/block_cache.hpp"
#include "resources/devices/residents.hpp"

namespace ec::detail {

class transaction;

struct device_state {
  explicit device_state(device& owner, device_description described)
      : description(std::move(described)), blocks(owner) {}

  device_description description;
  std::string name;
  kind_state* kind = nullptr;
  /// Counts its leases.
  pool* leases = nullptr;
  block_cache blocks;
  residents copies;
  /// Held while a buffer is uploaded ahead, whose room a job that runs short may wait for.
  std::recursive_mutex uploading_ahead;
  std::atomic<bool> was_entered{false};
  /// Launch and transfer faults since its last success.
  std::atomic<unsigned> failures{0};

  /// Of all `ec::buffer` data moved to and from it. They start as a megabyte at 10 GB/s.
  std::atomic<double> bytes_moved{1e6};
  std::atomic<double> seconds_moving{1e-4};

  [[nodiscard]] double seconds_to_move(std::size_t bytes) const {
    return static_cast<double>(bytes) * seconds_moving.load() / bytes_moved.load();
  }

  std::atomic<std::size_t> memory_limit{all};

  /// What could be freed without harm to any job.
  [[nodiscard]] std::size_t spare_bytes() const {
    return blocks.idle_bytes() + copies.idle_bytes();
  }

  /// Guarded by the runtime's lock.
  std::string last_failure;
  std::atomic<std::vector<int>*> nearby_cores{nullptr};
};

struct kind_state {
  std::string name;
  /// Stands for the whole kind: hidden, out of service, or with a capacity for each device.
  pool* gate = nullptr;
  bool survives_fork = true;
  /// The objects that can discover it: one for each library that links its back end statically.
  /// Guarded by the runtime's lock.
  std::vector<device_kind*> sources;

  /// Set by the one thread that probes.
  std::atomic<bool> probe_started{false};
  /// Once set, `devices` and `missing` never change.
  std::atomic<bool> probed{false};
  std::vector<device*> devices;
  std::string missing;
  /// This is a forked child, in which the devices cannot be used.
  std::atomic<bool> orphaned{false};

  /// Why the kind cannot be used at all, or empty. Probes, unless it is hidden or out of service.
  EC_API std::string obstacle();
};

/// Sorted by name.
EC_API std::vector<kind_state*> all_kinds();

/// As `device::free_memory`, within any limit.
std::optional<std::size_t> memory_left(device& target);

/// Among the kinds that have been probed, or null.
EC_API device* device_named(std::string_view name);

/// Empty if it is not known where the device is.
const std::vector<int>& cores_near(device& target);

/// A device in a lease.
struct device_use : holding {
  device* target;
  device_need wanted;
  device_use* next_device;
  /// What `enter` returned, if this lease has to leave.
  std::optional<std::intptr_t> entered;
  /// The variant has asked its context for it. A lease that only answers `explain` proves nothing.
  std::atomic<bool> used{false};
  std::atomic<bool> failed{false};
  /// A job has committed a change to in-out data, so the variant can no longer decline.
  std::atomic<bool> changed_arguments{false};
};

/// Calls `visit(device_use&)` for each device that `from` or a frame above it has leased.
template <class Visit>
void for_each_use(const frame* from, const Visit& visit) {
  for (; from != nullptr; from = from->parent) {
    for (device_use* use = from->devices; use != nullptr; use = use->next_device) visit(*use);
  }
}

/// Makes a device current on this thread, for work outside a lease.
class EC_API visit_device : immovable {
 public:
  explicit visit_device(device& target);
  ~visit_device() { target_.leave(entered_); }

 private:
  uncancellable in_the_driver_;
  device& target_;
  std::intptr_t entered_ = 0;
};

}  // namespace ec::detail
