// A recorded graph, for those that read it.
#pragma once

#include <array>
#include <ec/detail/graph/graph.hpp>
#include <map>
#include <optional>
#include <vector>

namespace ec::detail::graph {

/// What `node::number` then holds is beside each.
enum class form : std::uint8_t {
  literal,    ///< Its bits.
  parameter,  ///< Its place in `graph_data::parameters`.
  work_item,
  pass,
  operation,  ///< An `op`.
  fusion,
  conversion,
  choice,
  load,      ///< A buffer.
  index,     ///< A loop.
  variable,  ///< A loop; and its operand is the initial value.
  outcome,   ///< A loop; and its operand is the variable whose last value this is.
};

/// The depth of the outermost block that has all that something varies with.
constexpr std::size_t depth_of(std::uint32_t varies) { return std::bit_width(varies >> 1); }

struct node {
  form is;
  kind type;
  std::vector<node_id> operands{};
  std::uint64_t number = 0;
  /// Bit d is set if it varies with the enclosing loop at depth d, counting from 1.
  std::uint32_t varies = 0;

  friend auto operator<=>(const node&, const node&) = default;
};

struct store_record {
  buffer_id into;
  node_id index;
  node_id value;
  node_id condition;
  /// How many nodes had been made before it.
  std::size_t made_at;
};

/// What the kernel, or a loop in it, does.
struct effects {
  std::vector<store_record> stores;
  /// Those that store something.
  std::vector<std::size_t> loops;

  [[nodiscard]] bool empty() const { return stores.empty() && loops.empty(); }
};

struct loop {
  std::size_t depth;
  node_id first;
  node_id end;
  node_id step;
  node_id index{};
  /// The depth of the block in which it runs.
  std::size_t home = 0;
  std::vector<node_id> variables{};
  std::vector<node_id> next_values{};
  effects does{};
  bool is_independent = false;
  /// Its body made the nodes from `index` up to this one. Its outcomes start here.
  std::size_t closed_at = 0;
};

struct buffer_record {
  const std::byte* address;
  std::size_t size;
  traffic moves;
  std::vector<std::byte> copy{};
  /// For one that `buffer_at` made.
  node_id pointer{};

  [[nodiscard]] std::span<const std::byte> bytes() const {
    return copy.empty() ? std::span(address, size) : copy;
  }
};

struct graph_data {
  bool has_captures;
  std::vector<node> nodes{};
  std::map<node, node_id> known{};
  /// The bits of each.
  std::vector<std::uint64_t> parameters{};
  std::map<std::pair<kind, std::uint64_t>, node_id> shared_parameters{};
  std::vector<buffer_record> buffers{};
  /// If set, all other inputs are copied.
  std::optional<function_ref<bool(std::span<const std::byte>)>> lasts{};
  std::vector<loop> loops{};
  /// From the outermost in.
  std::vector<std::size_t> open_loops{};
  effects does{};
  std::size_t work_items = 1;
  unsigned passes = 1;
  std::optional<node_id> result{};
  /// While measuring, the value of each node.
  std::optional<std::vector<constant>> samples{};
  /// The numbers of nodes at which `toggle_overhead` was called.
  std::vector<std::size_t> overhead_edges{};

  const node& operator[](node_id id) const { return nodes[static_cast<std::size_t>(id)]; }

  [[nodiscard]] std::optional<constant> literal_at(node_id id) const {
    const node& found = (*this)[id];
    return found.is == form::literal ? std::optional(constant{found.type, found.number})
                                     : std::nullopt;
  }
};

}  // namespace ec::detail::graph
