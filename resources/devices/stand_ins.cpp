#include "resources/devices/stand_ins.hpp"

#include <utility>

namespace ec::detail {
namespace {

constinit thread_local stand_ins* innermost = nullptr;

}  // namespace

stand_ins::stand_ins(std::span<const buffer_argument> buffers)
    : buffers_(buffers), outer_(std::exchange(innermost, this)) {}
stand_ins::~stand_ins() { innermost = outer_; }

memory_request stand_ins::apply_to(const memory_request& request) {
  const auto first = reinterpret_cast<std::uintptr_t>(request.host);
  for (stand_ins* set = innermost; set != nullptr && first != 0; set = set->outer_) {
    for (const auto& [range, writes, is_lent] : set->buffers_) {
      const std::size_t offset = first - reinterpret_cast<std::uintptr_t>(host_address(range));
      if (offset >= range.bytes || request.bytes > range.bytes - offset) continue;
      if (!writes && request.use != access::in) continue;
      set->were_used_ = true;
      return {
          request.use, request.bytes, nullptr, {range.state, range.offset + offset, request.bytes}};
    }
  }
  return request;
}

}  // namespace ec::detail
