// The interface through which a kind of resource plugs in. OpenCL, CUDA and XRT use this and
// nothing more, and so can a kind of your own. See docs/devices.md.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ec/context.hpp>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace ec {
namespace detail {
struct device_state;
struct kind_state;
}  // namespace detail

class device_kind;

/// The step at which a device failed.
enum class fault : std::uint8_t {
  program,   ///< A kernel does not build, or its arguments do not fit: the variant's fault.
  memory,    ///< There is not enough just now.
  launch,    ///< Counts against the device.
  transfer,  ///< Counts against the device.
};

/// A device failed, and the arguments are intact. It is a decline, so the next variant runs.
class EC_API device_error : public declined {
 public:
  using declined::declined;
};

/// A resource clause that asks for one device. A variant that has one may decline.
struct device_need : detail::need {
  device_kind* kind;
  /// Bytes that must be free on it.
  std::size_t memory = 0;
  std::size_t min_cores = 0;
  std::size_t max_cores = 0;
  std::array<std::byte, 64> packed_demands{};

  /// Also leases cores, from those nearest to the device, and pins the threads to them.
  [[nodiscard]] device_need with_cores_nearby(std::size_t min, std::size_t max = all) const {
    device_need shaped = *this;
    shaped.min_cores = min > 0 ? min : 1;
    shaped.max_cores = max;
    return shaped;
  }

  /// What was given to `device_kind::need`.
  template <class Demands>
  [[nodiscard]] Demands demands() const {
    Demands unpacked{};
    std::memcpy(static_cast<void*>(&unpacked), packed_demands.data(), sizeof unpacked);
    return unpacked;
  }
};

struct device_description {
  /// For people: "NVIDIA H100".
  std::string model{};
  /// What follows the kind in its name. By default its position: "cuda:0".
  std::string id{};
  /// Where it is: its PCI address ("0000:3b:00.0"), from which hwloc finds the nearest cores, or
  /// those cores' numbers. With neither, all cores count as near.
  std::string pci_address{};
  std::vector<int> nearby_cores{};
  /// If not empty, it starts out of service for this reason.
  std::string withheld{};
  /// A kernel can be handed a part of a block only at a multiple of this.
  std::size_t alignment = 1;
  /// Where a block must lie depends on the kernel that uses it, so nothing is uploaded ahead.
  bool banked = false;
  /// It is just the host's cores, so using both at once gains nothing.
  bool is_host = false;
  /// Entering it takes memory for good, so it is not entered to be listed or asked about.
  bool is_costly_to_enter = false;
};

/// One unit of a kind. It lives as long as the process, and is used from many threads.
class EC_API device {
 public:
  explicit device(device_description description);
  device(const device&) = delete;
  device& operator=(const device&) = delete;
  virtual ~device();

  /// Such as "opencl:0".
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const device_description& description() const;

  /// Reports a failure, and throws `ec::device_error`; or `ec::data_lost`, if falling back could
  /// not give the right result. Three launch or transfer faults in a row set the device aside.
  [[noreturn]] void fail(fault step, std::string_view what);

  // What a kind may override. Each reports failure through `fail`.

  /// Why this device cannot meet a need, or empty if it can. Called before `enter`.
  virtual std::string shortcoming(const device_need& wanted);
  /// Free bytes, if that is known.
  virtual std::optional<std::size_t> free_memory();
  /// Whether another process keeps it busy. Then it is used only if nothing else will do.
  virtual bool is_busy_elsewhere();

  /// Brackets each use on a thread. `leave` gets what `enter` returned.
  virtual std::intptr_t enter();
  virtual void leave(std::intptr_t entered) noexcept;

  /// In the background, for `bundle::prepare`: gets ready for a variant in `source_file`.
  virtual void prepare(const device_need& wanted, std::string_view source_file);

  /// A device with memory overrides these, and gains `ec::device_job` and `ec::buffer`. A block is
  /// any handle but null. An upload may run on until `drain`, or until a later download returns.
  virtual void* allocate(std::size_t bytes, int bank);
  virtual void deallocate(void* block) noexcept;
  virtual void upload(void* block, std::size_t offset, const void* from, std::size_t bytes);
  virtual void download(void* block, std::size_t offset, void* to, std::size_t bytes);
  /// An upload that ends before it returns, and need not wait for another thread's kernels, which
  /// do not use that block. By default, `upload` and `drain`.
  virtual void upload_ahead(void* block, std::size_t offset, const void* from, std::size_t bytes);
  /// Optional: a download into memory of the driver's own, which saves a copy of large in-out data.
  /// Returns null to have `download` used instead.
  virtual const void* map_result(void* block, std::size_t bytes);
  virtual void unmap_result(void* block, const void* mapped) noexcept;
  /// Waits for all that this thread has queued.
  virtual void drain();

  /// For the runtime.
  [[nodiscard]] detail::device_state& state() const { return *state_; }

 protected:
  /// Bytes in the blocks that the runtime has allocated and not yet freed.
  [[nodiscard]] std::size_t allocated_bytes() const;
  /// Frees those that are only kept for reuse, or else evicts one idle copy of a buffer. False if
  /// there was nothing to free.
  bool free_idle_blocks();

 private:
  std::unique_ptr<detail::device_state> state_;
};

/// A kind of device. Constructing one makes it known; its devices are looked for on first need.
/// From then on its library stays loaded.
class EC_API device_kind {
 public:
  /// A driver's threads and handles seldom survive `fork`. If `survives_fork` is false, devices
  /// that the parent has probed are unavailable in the child.
  explicit device_kind(std::string_view name, bool survives_fork = true);
  device_kind(const device_kind&) = delete;
  device_kind& operator=(const device_kind&) = delete;
  virtual ~device_kind();

  /// Called once. To say why there is no device, throw an exception with that as its `what()`.
  virtual std::vector<std::unique_ptr<device>> discover() = 0;

  /// Probes, if that has not been done.
  [[nodiscard]] std::vector<device*> devices();

  /// The clause for one of these devices.
  device_need need(std::size_t memory = 0) { return {{}, this, memory}; }

  /// The same, with a struct for `device::shortcoming` to read.
  template <class Demands>
  device_need need(std::size_t memory, const Demands& demands) {
    static_assert(std::is_trivially_copyable_v<Demands> &&
                      sizeof(Demands) <= sizeof(device_need::packed_demands),
                  "demands are plain data, of at most 64 bytes");
    device_need wanted = need(memory);
    std::memcpy(wanted.packed_demands.data(), &demands, sizeof demands);
    return wanted;
  }

  /// For the runtime.
  [[nodiscard]] detail::kind_state& state() const { return *state_; }

 private:
  detail::kind_state* state_;
};

namespace detail {
EC_API bool acquire(const device_need& wanted, lease& into);
EC_API bool describe(const device_need& wanted, need_listing& into);
}  // namespace detail

}  // namespace ec
