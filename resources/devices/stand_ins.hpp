// Buffers that stand in for host memory. While a set lives, a job on this thread that is given a
// span within one of them works on the buffer instead, wherever that is valid.
#pragma once

#include <ec/kernel_arguments.hpp>
#include <span>

namespace ec::detail {

class EC_API stand_ins : immovable {
 public:
  explicit stand_ins(std::span<const buffer_argument> buffers);
  ~stand_ins();

  /// The same request, of a buffer if one stands in for it.
  static memory_request apply_to(const memory_request& request);

  /// Whether a job has met one of these.
  [[nodiscard]] bool were_used() const { return were_used_; }

 private:
  std::span<const buffer_argument> buffers_;
  stand_ins* outer_;
  bool were_used_ = false;
};

}  // namespace ec::detail
