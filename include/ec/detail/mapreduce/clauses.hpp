// What a recording of a description says about it, and the clauses that follow from that.
#pragma once

#include <atomic>
#include <ec/context.hpp>
#include <ec/detail/graph/print.hpp>
#include <ec/detail/mapreduce/device_run.hpp>
#include <ec/detail/mapreduce/targets.hpp>
#include <ec/device.hpp>
#include <optional>
#include <string>

namespace ec::mr {

/// `opencl` or `cuda`.
using language = detail::graph::language;

}  // namespace ec::mr

namespace ec::detail::mapreduce {

using namespace graph;

struct analysis {
  /// Why it cannot be lowered, or empty.
  std::string against_vectors{};
  std::string against_devices{};
  /// Of an element, roughly in additions, unless it `has_loops`. Zero if there is no telling.
  std::size_t cost = 0;
  bool has_loops = false;
  /// Lanes would wait for the longest of their loops, and only to gather.
  bool prefers_scalars = false;
  bool uses_doubles = false;
};

/// Records the kernels of a description.
using recording = function_ref<void(device_run&)>;

/// Other errors than a body's need of scalars, or a graph that is too large, are passed on.
EC_API analysis analyse(bool has_captures, recording record);

/// What the calls of one description have cost, by the sizes of the numbers in it.
struct cost_memory {
  std::atomic<std::uint64_t> entries[32]{};
};

/// Of all the elements, with each nested loop at its real length. `image` is the description's own
/// bytes, among which are those lengths.
EC_API std::size_t measured_cost(cost_memory& known, std::span<const std::byte> image,
                                 std::size_t elements, bool has_captures, recording record);

/// A second thread takes about as long to wake as this many additions do in vectors.
inline constexpr std::size_t worth_a_thread = 1 << 18;

/// The widest that the CPU has, and that EC_DISABLE leaves.
EC_API cpu_level widest_target();

/// A clause that fails, with a reason, if there is an obstacle; and otherwise leases `wanted`.
template <class Need>
struct lowering_need : need {
  /// Lasts as long as the program. Empty for none.
  std::string_view obstacle;
  std::optional<Need> wanted;
};

EC_API bool refuse_lowering(std::string_view obstacle, lease& into);

template <class Need>
bool acquire(const lowering_need<Need>& clause, lease& into) {
  if (!clause.obstacle.empty()) return refuse_lowering(clause.obstacle, into);
  return !clause.wanted || detail::acquire(*clause.wanted, into);
}

template <class Need>
bool describe(const lowering_need<Need>& clause, need_listing& into) {
  return clause.obstacle.empty() && (!clause.wanted || detail::describe(*clause.wanted, into));
}

EC_API lowering_need<device_need> device_for(mr::language kind, std::size_t bytes,
                                             bool uses_doubles);

/// Compiles each kernel, unless that has been done, and runs it as one transaction.
EC_API void launch(mr::language kind, context& ctx, bool has_captures, recording record);
EC_API std::string source_of(mr::language kind, bool has_captures, recording record);

}  // namespace ec::detail::mapreduce
