// The untyped heart of `ec::device_job`: what has been moved, and how to commit or undo it.
#pragma once

#include <ec/device_job.hpp>
#include <vector>

#include "base/cancellation.hpp"
#include "resources/devices/block_cache.hpp"
#include "resources/devices/buffer_state.hpp"

namespace ec::detail {

class transaction : immovable {
 public:
  explicit transaction(device& target);
  ~transaction();

  [[nodiscard]] device& target() const { return target_; }

  device_span<std::byte> place(const memory_request& given, int bank);
  /// Waits until the device has read what has been placed from the host's memory.
  void finish_uploads();
  void launched() { launched_ = pieces_.size(); }
  void commit(function_ref<void(bool)> confirm);

  /// Undoes this thread's open transactions on a device that has just failed, and brings their
  /// inputs to the host. False if some cannot be had.
  static bool abandon_all_on(const device& failed);

  /// While one lives, failures on this thread leave the open transactions alone.
  class suspension : immovable {
   public:
    suspension();
    ~suspension();

   private:
    transaction* suspended_;
  };

 private:
  struct piece {
    memory_request request;
    int bank;
    /// Set unless the kernel works on a buffer's own block.
    block temporary{};
    copy_pin pin{};
    /// Where its result waits for the commit: in the driver's memory, or in the staging area.
    const void* mapped = nullptr;
    std::size_t staged_at = 0;

    [[nodiscard]] bool in_buffer() const { return request.buffer.state != nullptr; }
    [[nodiscard]] bool is_resident() const { return in_buffer() && temporary.handle == nullptr; }
    [[nodiscard]] bool is_written() const { return request.use != access::in; }
  };

  [[nodiscard]] bool holds_input(const piece& written) const;
  void require_open() const;
  void undo() noexcept;

  uncancellable in_the_driver_;
  device& target_;
  std::vector<piece> pieces_;
  /// How many of them a kernel may have touched.
  std::size_t launched_ = 0;
  bool open_ = true;
  bool is_uploading_ = false;
  /// The lease in which it was made.
  const frame* frame_;
  transaction* outer_;
};

}  // namespace ec::detail
