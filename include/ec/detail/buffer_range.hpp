// Buffers as the runtime sees them: bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ec/detail/api.hpp>
#include <memory>

namespace ec {
class device;
}

namespace ec::detail {

class buffer_state;  // resources/devices/buffer_state.hpp

inline constexpr std::size_t buffer_alignment = 64;

enum class access : std::uint8_t { in, out, inout };

struct buffer_range {
  /// May be null if `bytes` is zero.
  buffer_state* state = nullptr;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

/// A buffer among the arguments of a bound call.
struct buffer_argument {
  buffer_range range;
  bool writes;
  /// It was given for a span, which points into its memory on the host.
  bool is_lent;
};

/// A buffer, or a view of one.
template <class T>
concept buffer_like = requires(const T& value) { buffer_range{value.buffer_range()}; };

template <class T>
buffer_range range_if_buffer([[maybe_unused]] const T& value) {
  if constexpr (buffer_like<T>) {
    return value.buffer_range();
  } else {
    return {};
  }
}

EC_API std::shared_ptr<buffer_state> make_buffer(std::size_t count, std::size_t element_bytes);
/// Waits for the range's tasks, and makes it valid on the host.
EC_API void* host_memory(const buffer_range& range, access use);
/// Where that would be.
EC_API void* host_address(const buffer_range& range);
EC_API void adopt_block(buffer_state& state, device& owner, void* block);
EC_API void flush_adopted(buffer_state& state);

}  // namespace ec::detail
