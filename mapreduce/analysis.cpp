#include <algorithm>
#include <ec/detail/lease.hpp>
#include <ec/detail/mapreduce/clauses.hpp>
#include <ec/detail/mapreduce/pack.hpp>

#include "base/cpu_levels.hpp"
#include "graph/graph_data.hpp"

namespace ec::detail::mapreduce {
namespace {

/// Whether its turns are the blocks of a sum, which a loop within it goes through.
bool counts_blocks(const graph_data& data, const loop& outer) {
  return std::ranges::count(data.loops, outer.index, &loop::first) != 0;
}

/// Roughly in additions for an element. It serves all later calls, so a nested loop counts as 16
/// turns.
std::size_t cost_of(const graph_data& data) {
  // For the latest loop at each depth: how many that go through elements enclose its body, and how
  // often that runs for each element.
  std::array<std::size_t, recorder::most_depth + 1> nesting{};
  std::array<std::size_t, recorder::most_depth + 1> turns{};
  std::size_t cost = 1;
  for (const node& each : data.nodes) {
    const std::size_t depth = depth_of(each.varies);
    if (each.is == form::index) {
      const bool is_free = counts_blocks(data, data.loops[each.number]);
      nesting[depth] = nesting[depth - 1] + (is_free ? 0 : 1);
      turns[depth] = is_free ? 0 : 1U << (4 * std::min<std::size_t>(nesting[depth] - 1, 4));
    }
    const bool goes_by_lanes =
        each.is == form::load
            ? data.buffers[each.number].moves != traffic::in
            : each.is == form::operation && is_function(static_cast<op>(each.number));
    cost += (goes_by_lanes ? 40 : 1) * turns[depth];
  }
  return cost;
}

}  // namespace

analysis analyse(bool has_captures, function_ref<void()> record) {
  // A second thread takes about as long to wake as this many additions do in vectors.
  constexpr std::size_t worthwhile = 1 << 18;
  analysis found;
  try {
    const recorder recorded(has_captures);
    record();
    found.enough_for_threads = worthwhile / cost_of(recorded.data());
    found.uses_doubles = std::ranges::count(recorded.data().nodes, kind::f64, &node::type) != 0;
  } catch (const needs_scalars& why) {
    found.against_vectors = found.against_devices = why.what();
  } catch (const graph_too_large& why) {
    found.against_devices = why.what();
    found.enough_for_threads = 0;
  }
  return found;
}

cpu_level widest_target() { return widest_level(); }

bool refuse_lowering(std::string_view obstacle, lease& into) {
  return into.refuse([&] { return std::string(obstacle); });
}

}  // namespace ec::detail::mapreduce
