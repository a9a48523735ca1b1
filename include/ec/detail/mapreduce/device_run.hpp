// Recording the kernels of one call of a description: those of its scans, and then its own.
#pragma once

#include <ec/detail/function_ref.hpp>
#include <ec/detail/graph/graph.hpp>
#include <ec/detail/mapreduce/buffers.hpp>
#include <ec/detail/mapreduce/checks.hpp>

namespace ec::detail::mapreduce {

class EC_API device_run : immovable {
 public:
  enum class purpose : std::uint8_t { launching, reading, measuring };

  /// Each graph goes to `take`.
  device_run(purpose why, bool has_captures, function_ref<void(const graph::recorder&)> take)
      : why_(why), has_captures_(has_captures), take_(take) {}

  /// Memory that lasts as long as the call, so that a kernel need not copy it.
  void add_source(const region& each) { lasting_.push_back(each.bytes); }
  /// Memory that kernels can hand on without its leaving the device.
  void* scratch(std::size_t bytes);
  /// Takes the graph that `record` makes.
  void kernel(function_ref<void()> record);

 private:
  purpose why_;
  bool has_captures_;
  function_ref<void(const graph::recorder&)> take_;
  std::vector<std::span<const std::byte>> lasting_;
  std::vector<std::shared_ptr<buffer_state>> scratch_;
  std::vector<buffer_argument> in_scratch_;
};

}  // namespace ec::detail::mapreduce
