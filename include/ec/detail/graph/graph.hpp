// What a body computes, as a graph of typed operations, loads and loops. It is simplified as it is
// built: constants are folded, and equal nodes are one.
#pragma once

#include <bit>
#include <cstddef>
#include <ec/detail/function_ref.hpp>
#include <ec/detail/graph/lifted.hpp>
#include <memory>
#include <span>

namespace ec::detail::graph {

enum class kind : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

template <class T>
inline constexpr kind kind_of =
    std::same_as<T, bool> ? kind::boolean
    : std::floating_point<T>
        ? (sizeof(T) == 4 ? kind::f32 : kind::f64)
        : static_cast<kind>((2 * std::countr_zero(sizeof(T))) + (std::is_signed_v<T> ? 1 : 2));

/// A number's own bytes, and zeros above them.
struct constant {
  kind type;
  std::uint64_t bits = 0;

  template <class T>
  static constant of(T value) {
    constant made{kind_of<T>};
    __builtin_memcpy(&made.bits, &value, sizeof value);
    return made;
  }
};

enum class node_id : std::uint32_t {};
enum class buffer_id : std::uint32_t {};

/// How a buffer moves between the host and a device.
enum class traffic : std::uint8_t { in, out, inout };

/// The graph has passed one of its limits.
class EC_API graph_too_large : public declined {
 public:
  using declined::declined;
};

struct graph_data;

/// While it lives, symbols on this thread add to it.
class EC_API recorder : immovable {
 public:
  static constexpr std::size_t most_nodes = 1 << 15;
  static constexpr std::size_t most_buffers = 16;
  static constexpr std::size_t most_depth = 16;

  /// With `has_captures`, a number that a body brings in may differ at the next call.
  explicit recorder(bool has_captures);
  ~recorder();

  static recorder& current();

  /// From now on each node gets a typical value, from the middle of each loop, and inputs are read.
  /// Such a graph is not to run.
  void start_measuring();
  [[nodiscard]] bool is_measuring() const;
  /// Marks the nodes that are made between two calls as work that only a device has.
  void toggle_overhead();

  /// A part of the code.
  node_id literal(constant value);
  /// An argument, so that other values need no new code.
  node_id parameter(constant value);
  /// The same, but never shared with another that happens to be equal.
  node_id own_parameter(constant value);
  /// A literal or a parameter, for a number from a body.
  node_id outside(constant value);

  /// Which work item this is, and how many times the kernel has run before.
  node_id work_item();
  node_id pass();

  node_id apply(op code, node_id a, node_id b);
  /// `a * b + c`, rounded once.
  node_id fuse(node_id a, node_id b, node_id c);
  node_id convert(kind type, node_id value);
  node_id choose(node_id condition, node_id a, node_id b);

  /// For a graph that is to run. Any other input may be a body's own, and gone by then.
  void copy_inputs_but(function_ref<bool(std::span<const std::byte>)> lasts);

  buffer_id buffer(const void* data, std::size_t bytes, traffic moves);
  /// One whose address is a parameter.
  buffer_id buffer_at(node_id pointer, traffic moves);
  /// Indices count elements of the type that is loaded or stored.
  node_id load(kind type, buffer_id from, node_id index);
  /// For a device, a loop's body must make all its loads before its first store.
  void store(buffer_id into, node_id index, node_id value, node_id condition);

  /// Starts a loop, and returns its index.
  node_id open_loop(node_id first, node_id end, node_id step);
  /// The turns of the innermost loop may run in any order, and its variables are sums.
  void declare_independent();
  /// A variable of the innermost loop.
  node_id carry(node_id initial);
  /// Takes the next value of each variable, and replaces it by the last.
  void close_loop(std::span<node_id> values);

  void set_result(node_id value);

  /// How the kernel is to be launched.
  void set_launch(std::size_t work_items, unsigned passes = 1);

  [[nodiscard]] const graph_data& data() const { return *data_; }

 private:
  std::unique_ptr<graph_data> data_;
  recorder* outer_;
};

}  // namespace ec::detail::graph
