// Which bytes of a buffer are valid where.
#pragma once

#include <ec/detail/buffer_range.hpp>
#include <memory>

namespace ec::detail {

/// The operations of a job on a buffer, each atomic. A copy is known by its device and bank.
struct residence {
  buffer_range range;
  device* target;
  int bank;

  /// The block on the device, which holds the whole buffer. With `with_data`, the range is valid
  /// there on return. Throws `ec::data_lost` if that data cannot be had.
  [[nodiscard]] void* place(bool with_data) const;

  /// A kernel has written the range: the device now has the only copy.
  void written() const;

  /// A kernel may have written part of it: the device's copy is void. If `needed` is false, the
  /// next variant will overwrite the range, so any contents will do.
  void spoiled(bool needed) const;
};

/// Brings the range to the host. False if it cannot be.
bool rescue(const buffer_range& range) noexcept;

/// How long it would take to make the range valid on `target`, or on the host if that is null.
double seconds_to_bring(const buffer_range& range, device* target);

/// Nothing has been written to it since it was made.
bool is_blank(buffer_state& state);

std::shared_ptr<buffer_state> keep_alive(buffer_state& state);

}  // namespace ec::detail
