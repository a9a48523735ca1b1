#include <algorithm>
#include <ec/detail/lease.hpp>
#include <ec/detail/mapreduce/clauses.hpp>
#include <ec/detail/mapreduce/pack.hpp>

#include "base/cpu_levels.hpp"
#include "graph/constants.hpp"
#include "graph/graph_data.hpp"

namespace ec::detail::mapreduce {
namespace {

bool is_function_call(const node& each) {
  return each.is == form::operation && is_approximate(static_cast<op>(each.number));
}

/// Whether its turns are the blocks of a sum, which a loop within it goes through.
bool counts_blocks(const graph_data& data, const loop& outer) {
  return std::ranges::count(data.loops, outer.index, &loop::first) != 0;
}

/// Calls `visit(node)` for each that was made within a loop.
template <class Visit>
void each_within(const graph_data& data, const loop& own, const Visit& visit) {
  for (auto i = static_cast<std::size_t>(own.index); i < own.closed_at; ++i) visit(data.nodes[i]);
}

/// Whether its length depends on the element.
bool is_ragged(const graph_data& data, const loop& own) {
  return own.depth > 1 && data[own.first].is != form::index && data[own.end].varies != 0;
}

/// In a graph that was measured.
double turns_of(const graph_data& data, const loop& own, std::size_t elements) {
  const auto value = [&](node_id id) {
    return static_cast<double>((*data.samples)[static_cast<std::size_t>(id)].bits);
  };
  double length = std::max(value(own.end) - value(own.first), 0.0);
  if (is_ragged(data, own)) {
    // One element says little of the others, but between them they mostly read a whole table.
    each_within(data, own, [&](const node& each) {
      if (each.is != form::load || depth_of(each.varies) < own.depth) return;
      const std::size_t size = with_value({each.type}, [](auto x) { return sizeof x; });
      const std::size_t count = data.buffers[each.number].size / size;
      length = std::max(length, static_cast<double>(count) / static_cast<double>(elements));
    });
  } else if (own.depth > 1 && data[own.first].is == form::index) {
    length = std::max(length, 1.0);
    if (const loop& blocks = data.loops[data[own.first].number]; is_ragged(data, blocks))
      length = value(blocks.step);
  }
  return length / std::max(value(own.step), 1.0);
}

/// Roughly in additions, for all the elements; or unless it was measured, for one.
double cost_of(const graph_data& data, std::size_t elements) {
  // How often the body of the latest loop at each depth runs.
  std::array<double, recorder::most_depth + 1> runs{1};
  double cost = 0;
  auto edge = data.overhead_edges.begin();
  for (std::size_t i = 0; i < data.nodes.size(); ++i) {
    while (edge != data.overhead_edges.end() && *edge <= i) ++edge;
    const node& each = data.nodes[i];
    const std::size_t depth = depth_of(each.varies);
    if (each.is == form::index)
      runs[depth] =
          runs[depth - 1] * (data.samples ? turns_of(data, data.loops[each.number], elements) : 1);
    if (depth == 0 || (edge - data.overhead_edges.begin()) % 2 != 0) continue;
    if (!data.samples && depth == 1 && counts_blocks(data, data.loops.front())) continue;
    const bool goes_by_lanes =
        each.is == form::load && data.buffers[each.number].moves != traffic::in;
    cost += (goes_by_lanes ? 40 : is_function_call(each) ? 24 : 1) * runs[depth];
  }
  return cost;
}

void add_findings(const graph_data& data, analysis& found) {
  found.cost += static_cast<std::size_t>(cost_of(data, 1)) + 1;
  found.uses_doubles |= std::ranges::count(data.nodes, kind::f64, &node::type) != 0;
  for (const loop& own : data.loops) {
    found.has_loops |= own.depth > 1 && data[own.first].is != form::index;
    if (!is_ragged(data, own)) continue;
    bool loads = false;
    bool calls = false;
    each_within(data, own, [&](const node& each) {
      loads |= each.is == form::load, calls |= is_function_call(each);
    });
    found.prefers_scalars |= loads && !calls;
  }
}

/// The same for descriptions whose numbers differ by little, wherever their data is.
std::uint64_t hash_of_sizes(std::span<const std::byte> image) {
  std::uint64_t hash = 0;
  for (std::size_t at = 0; at + 8 <= image.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &image[at], 8);
    if (word >> 48 == 0 && word >> 46 != 0) continue;  // An address.
    for (const std::uint64_t half : {word >> 32, word & 0xffffffffU})
      hash = (hash + (std::bit_cast<std::uint32_t>(static_cast<float>(half)) >> 22) + 1) *
             0x9e3779b97f4a7c15U;
  }
  return hash;
}

}  // namespace

analysis analyse(bool has_captures, recording record) {
  analysis found;
  try {
    const auto take = [&](const recorder& recorded) { add_findings(recorded.data(), found); };
    device_run reading(device_run::purpose::reading, has_captures, take);
    record(reading);
  } catch (const needs_scalars& why) {
    found = {.against_vectors = why.what(), .against_devices = why.what()};
  } catch (const graph_too_large& why) {
    found = {.against_devices = why.what(), .cost = worth_a_thread};
  }
  return found;
}

std::size_t measured_cost(cost_memory& known, std::span<const std::byte> image,
                          std::size_t elements, bool has_captures, recording record) {
  const std::uint64_t hash = hash_of_sizes(image);
  std::atomic<std::uint64_t>& entry = known.entries[hash >> 59];
  // The upper half of the hash, and the cost of an element as a float.
  std::uint64_t held = entry.load(std::memory_order_relaxed);
  if (held == 0 || held >> 32 != hash >> 32) {
    double cost = 1;
    try {
      const auto take = [&](const recorder& recorded) {
        cost += cost_of(recorded.data(), elements);
      };
      device_run measuring(device_run::purpose::measuring, has_captures, take);
      record(measuring);
    } catch (const std::exception&) {
      // It is too large to record, or has an error that is for the variant to report.
      cost = static_cast<double>(worth_a_thread) * static_cast<double>(elements);
    }
    held = (hash >> 32 << 32) | std::bit_cast<std::uint32_t>(static_cast<float>(
                                    std::min(cost / static_cast<double>(elements), 1e15)));
    entry.store(held, std::memory_order_relaxed);
  }
  return static_cast<std::size_t>(std::min(
      std::bit_cast<float>(static_cast<std::uint32_t>(held)) * static_cast<float>(elements),
      1e18F));
}

cpu_level widest_target() { return widest_level(); }

bool refuse_lowering(std::string_view obstacle, lease& into) {
  return into.refuse([&] { return std::string(obstacle); });
}

}  // namespace ec::detail::mapreduce
