// `ec::buffer`s as sources, tables and destinations. Each becomes a span of its memory on the host,
// which is brought up to date there and then; unless the description is only being asked about, or
// is bound for a device.
#pragma once

#include <ec/detail/buffer_range.hpp>
#include <span>
#include <vector>

namespace ec::detail::mapreduce {

/// While one lives, buffers that descriptions meet on this thread stay where they are.
class EC_API buffer_notes : immovable {
 public:
  buffer_notes();
  ~buffer_notes();

  /// Null if there is none.
  static buffer_notes* current();

  /// Before the host reads or writes those bytes, if they are a buffer's.
  static void bring(std::span<const std::byte> bytes, access use);
  static void bring_all();

  std::vector<buffer_argument> met;

 private:
  buffer_notes* outer_;
};

EC_API void* memory_for(const buffer_range& range, access use);

template <class Given>
concept lasting_buffer = buffer_like<std::remove_cvref_t<Given>> &&
                         (std::is_lvalue_reference_v<Given> || std::is_copy_constructible_v<Given>);

/// Of constants if it is const, or `IsSource`.
template <bool IsSource, class Buffer>
auto span_of_buffer(Buffer&& given) {
  using value = typename std::remove_cvref_t<Buffer>::value_type;
  constexpr bool writes = !IsSource && requires { given.write(); };
  using element = std::conditional_t<writes, value, const value>;
  return std::span(
      static_cast<element*>(memory_for(given.buffer_range(), writes ? access::inout : access::in)),
      given.size());
}

}  // namespace ec::detail::mapreduce
