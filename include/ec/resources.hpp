// Seeing what the machine has, and restricting what calls may use. See docs/resources.md.
//
// A resource is named "cores" or "core:N" (N as the operating system counts), by its kind of device
// ("opencl"), as one device ("opencl:0"), or as it was declared ("dma"). A name that is none of
// these throws `std::invalid_argument`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ec/needs.hpp>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ec {

struct allowance {
  allowance(const char* resource, std::size_t most = all) : name(resource), amount(most) {}
  allowance(std::string resource, std::size_t most = all)
      : name(std::move(resource)), amount(most) {}

  std::string name;
  /// How many cores, units or devices of the kind.
  std::size_t amount;
};

/// While it lives, calls on this thread, and all that they call on any thread, can lease only what
/// is listed: `ec::resource_limit only{{"cores", 2}, "opencl:0"};`. It reserves nothing, and cannot
/// widen an enclosing limit or lease. Unless cores are listed, there is only the caller's.
class EC_API resource_limit {
 public:
  resource_limit(std::initializer_list<allowance> allowed)
      : resource_limit(std::span(allowed.begin(), allowed.size())) {}
  explicit resource_limit(std::span<const allowance> allowed);
  resource_limit(const resource_limit&) = delete;
  resource_limit& operator=(const resource_limit&) = delete;
  ~resource_limit();

 private:
  struct scope;
  std::unique_ptr<scope> scope_;
};

/// Takes a resource out of service for all threads, or puts it back; that also gives a device that
/// was set aside another chance. Leases already held stand. It cannot undo EC_DISABLE.
EC_API void set_in_service(std::string_view name, bool in_service);

/// The most memory that jobs and buffers may take on a device, such as "cuda:1", or on each of a
/// kind; `ec::all` for no limit. It probes. Throws `std::invalid_argument` for an unknown name.
EC_API void limit_memory(std::string_view name, std::size_t bytes);

struct core_report {
  /// As the operating system counts.
  int id;
  /// Which of each it lies in, or -1 if the machine reports none.
  int package, numa_node, l3_cache, l2_cache;
  std::uint64_t numa_bytes, l3_bytes, l2_bytes;
  bool leased;
  bool in_service;
};

/// A counted resource, or a device.
struct unit_report {
  std::string name;
  /// How much can be leased at once, and how much is.
  std::size_t capacity;
  std::size_t leased;
  /// Why it cannot be leased at all; empty if it can.
  std::string unavailable;

  std::string model{};
  std::optional<std::size_t> free_memory{};
  /// Empty if not known.
  std::vector<int> nearby_cores{};
  std::string last_failure{};
};

struct kind_report {
  std::string name;
  std::vector<unit_report> devices;
  /// Why there are none.
  std::string missing;
};

struct resource_report {
  std::vector<std::string> cpu_features;
  /// Those within the affinity mask.
  std::vector<core_report> cores;
  /// How many of them a cgroup lets be busy at once.
  std::optional<std::size_t> core_quota;
  std::vector<unit_report> counted;
  /// Each kind that the program links.
  std::vector<kind_report> kinds;
};

/// How many cores could be leased at once, if none were. At least one.
EC_API std::size_t usable_cores();

/// Probes every kind of device that is not hidden or out of service.
EC_API resource_report resources();

}  // namespace ec
