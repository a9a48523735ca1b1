// The cores that this process may use, and what they have in common. A core is a hardware thread,
// as `nproc` counts them. HWLOC_SYNTHETIC and HWLOC_XMLFILE substitute another machine.
#pragma once

#include <array>
#include <cstdint>
#include <ec/needs.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/affinity.hpp"

namespace ec::detail {

/// A position in `topology::cores()`.
using core_index = std::uint32_t;

struct core_info {
  int os_id;
  /// 0 for the first hardware thread of a physical core, 1 for its sibling, and so on.
  unsigned sibling;
  /// By `ec::domain`: which one of those it lies in, or -1 if the machine reports none.
  std::array<int, 5> domains;
  /// Of those that are caches or memory.
  std::array<std::uint64_t, 5> bytes{};

  [[nodiscard]] int in(domain kind) const { return domains[static_cast<std::size_t>(kind)]; }
};

class topology : immovable {
 public:
  topology();

  /// All that the process could be given, neighbours adjacent.
  [[nodiscard]] const std::vector<core_info>& cores() const { return cores_; }
  /// How many of them may be busy at once, if a cgroup says.
  [[nodiscard]] std::optional<std::size_t> quota() const { return quota_; }
  /// The bytes of a cache or NUMA node that `core` lies in, or 0.
  [[nodiscard]] std::uint64_t bytes(core_index core, domain kind) const {
    return cores_[core].bytes[static_cast<std::size_t>(kind)];
  }

  /// Whether it is in an affinity mask. On a substituted machine all are.
  [[nodiscard]] bool is_in(const core_mask& mask, core_index core) const {
    return is_substituted_ || mask[static_cast<std::size_t>(cores_[core].os_id)];
  }
  /// What to pin a thread to for it: on a substituted machine, -1.
  [[nodiscard]] int pin_for(core_index core) const {
    return is_substituted_ ? -1 : cores_[core].os_id;
  }

 private:
  bool is_substituted_ = false;
  std::vector<core_info> cores_;
  std::optional<std::size_t> quota_;
};

/// The first call goes to the loader, so it must not be under the runtime's lock.
const topology& machine();

/// The operating system's numbers for the cores nearest to a PCI device, given as "0000:3b:00.0".
/// Empty if it is not found.
std::vector<int> cores_near_pci(const std::string& address);

}  // namespace ec::detail
