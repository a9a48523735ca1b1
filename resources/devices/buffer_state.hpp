// Which bytes of a buffer are valid where.
#pragma once

#include <ec/detail/buffer_range.hpp>
#include <memory>

namespace ec::detail {

/// Keeps a copy from being evicted, and its buffer alive.
using copy_pin = std::shared_ptr<void>;

/// The operations of a job on a buffer, each atomic. A copy is known by its device and bank.
struct residence {
  buffer_range range;
  device* target;
  int bank;

  /// The block on the device, which holds the whole buffer. With `with_data`, the range is valid
  /// there on return. Throws `ec::data_lost` if that data cannot be had.
  [[nodiscard]] void* place(bool with_data, copy_pin& pin) const;

  /// False for a slice of a buffer that the device has no room for.
  [[nodiscard]] bool is_worth_placing() const;

  /// A kernel has written the range: the device now has the only copy.
  void written() const;

  /// A kernel may have written part of it: the device's copy is void. If `needed` is false, the
  /// next variant will overwrite the range, so any contents will do.
  void spoiled(bool needed) const;
};

/// Makes the range valid on a device that is current, beside the jobs of other threads. It does
/// nothing where a job would not use that copy, or where one is using it now.
EC_API void upload_ahead(const buffer_range& range, device& target);

/// Frees the least recently used copy that no job is using, after bringing to the host what only it
/// has. False if there is none. Unless it is `patient`, it passes over buffers that are locked.
bool evict_from(device& full, bool patient);

/// As `host_memory`, with no regard to tasks.
void* memory_on_host(const buffer_range& range, access use);

/// A buffer of memory that the caller owns, and does not change while that lasts.
EC_API std::shared_ptr<buffer_state> borrow_as_buffer(const void* first, std::size_t bytes);

/// How long this thread has spent on moving buffers.
double seconds_spent_moving();

/// Brings the range to the host. False if it cannot be.
bool rescue(const buffer_range& range) noexcept;

/// How long it would take to make the range valid on `target`, or on the host if that is null.
double seconds_to_bring(const buffer_range& range, device* target);

/// Nothing has been written to it since it was made.
EC_API bool is_blank(buffer_state& state);

std::shared_ptr<buffer_state> keep_alive(buffer_state& state);

}  // namespace ec::detail
