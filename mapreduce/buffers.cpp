#include <algorithm>
#include <ec/detail/mapreduce/buffers.hpp>
#include <utility>

namespace ec::detail::mapreduce {
namespace {

constinit thread_local buffer_notes* innermost = nullptr;

}  // namespace

buffer_notes::buffer_notes() : outer_(std::exchange(innermost, this)) {}
buffer_notes::~buffer_notes() { innermost = outer_; }
buffer_notes* buffer_notes::current() { return innermost; }

void buffer_notes::bring(std::span<const std::byte> bytes, access use) {
  if (innermost == nullptr) return;
  for (const buffer_argument& each : innermost->met) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(bytes.data()) -
                               reinterpret_cast<std::uintptr_t>(host_address(each.range));
    if (offset < each.range.bytes && bytes.size() <= each.range.bytes - offset)
      host_memory({each.range.state, each.range.offset + offset, bytes.size()}, use);
  }
}

void buffer_notes::bring_all() {
  if (innermost == nullptr) return;
  for (const buffer_argument& each : innermost->met) host_memory(each.range, access::in);
}

void* memory_for(const buffer_range& range, access use) {
  if (innermost == nullptr) return host_memory(range, use);
  const buffer_argument noted{range, use != access::in, true};
  const auto is_it = [&](const buffer_argument& each) {
    return each.range.state == range.state && each.range.offset == range.offset &&
           each.range.bytes == range.bytes && each.writes == noted.writes;
  };
  if (std::ranges::none_of(innermost->met, is_it)) innermost->met.push_back(noted);
  return host_address(range);
}

}  // namespace ec::detail::mapreduce
