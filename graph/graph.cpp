#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "graph/constants.hpp"
#include "graph/graph_data.hpp"

namespace ec::detail::graph {
namespace {

thread_local recorder* recording = nullptr;

void check_limit(std::size_t count, std::size_t most, const char* what) {
  if (count < most) return;
  throw graph_too_large("its kernel would have more than " + std::to_string(most) + " " + what);
}

/// It need only be right for integers, from which the lengths of loops come.
constant sample_of(const graph_data& data, const node& made) {
  const auto at = [&](node_id id) { return (*data.samples)[static_cast<std::size_t>(id)]; };
  constant found{made.type};
  switch (made.is) {
    case form::literal: return {made.type, made.number};
    case form::parameter: return {made.type, data.parameters[made.number]};
    case form::conversion: {
      const constant from = at(made.operands[0]);
      const bool fits = !is_floating(from.type) || with_value(from, [](auto x) {
        return static_cast<double>(x) >= 0 && static_cast<double>(x) < 2e9;
      });
      return fits || is_floating(made.type) ? converted(made.type, from) : found;
    }
    case form::choice: return at(made.operands[at(made.operands[0]).bits != 0 ? 1 : 2]);
    case form::variable:
    case form::outcome: return at(made.operands[0]);
    case form::operation:
      return fold(static_cast<op>(made.number), at(made.operands[0]), at(made.operands.back()));
    case form::index: {
      const loop& own = data.loops[made.number];
      const std::uint64_t first = at(own.first).bits;
      const std::uint64_t step = std::max<std::uint64_t>(at(own.step).bits, 1);
      return {kind::u64, first + ((std::max(at(own.end).bits, first) - first) / step / 2 * step)};
    }
    case form::load: {
      const buffer_record& from = data.buffers[made.number];
      const std::size_t size = with_value(found, [](auto x) { return sizeof x; });
      if (const std::uint64_t index = at(made.operands[0]).bits;
          from.moves == traffic::in && index < from.size / size)
        std::memcpy(&found.bits, from.address + (index * size), size);
      return found;
    }
    default: return found;
  }
}

/// A node that is equal to no other.
node_id append(graph_data& data, node made) {
  check_limit(data.nodes.size(), recorder::most_nodes, "operations");
  if (data.samples) data.samples->push_back(sample_of(data, made));
  data.nodes.push_back(std::move(made));
  return static_cast<node_id>(data.nodes.size() - 1);
}

node_id intern(graph_data& data, node made) {
  for (const node_id operand : made.operands) made.varies |= data[operand].varies;
  if (const auto found = data.known.find(made); found != data.known.end()) return found->second;
  return data.known[made] = append(data, made);
}

bool commutes(op code) {
  return code == op::add || code == op::multiply || code == op::equal || code == op::not_equal ||
         (code >= op::bit_and && code <= op::bit_xor);
}

effects& innermost(graph_data& data) {
  return data.open_loops.empty() ? data.does : data.loops[data.open_loops.back()].does;
}

std::uint32_t variation_of(const graph_data& data, const loop& closed) {
  std::uint32_t varies =
      data[closed.first].varies | data[closed.end].varies | data[closed.step].varies;
  for (const node_id each : closed.variables) varies |= data[data[each].operands[0]].varies;
  for (const node_id each : closed.next_values) varies |= data[each].varies;
  return varies & ((1U << closed.depth) - 1);
}

}  // namespace

void cannot_lower(bool is_condition) {
  throw needs_scalars(is_condition
                          ? "a body branches on a value; use ec::mr::select"
                          : "a body needs a plain number; use auto, and the cast, table and "
                            "maths of ec::mr");
}

recorder::recorder(bool has_captures)
    : data_(std::make_unique<graph_data>(has_captures)), outer_(std::exchange(recording, this)) {}

recorder::~recorder() { recording = outer_; }

recorder& recorder::current() {
  if (recording == nullptr) throw std::logic_error("a staged value is used outside its kernel");
  return *recording;
}

void recorder::start_measuring() { data_->samples.emplace(); }
bool recorder::is_measuring() const { return data_->samples.has_value(); }
void recorder::toggle_overhead() { data_->overhead_edges.push_back(data_->nodes.size()); }

node_id recorder::literal(constant value) {
  return intern(*data_, {form::literal, value.type, {}, value.bits});
}

// Equal values share one, so that expressions over them can be found equal too.
node_id recorder::parameter(constant value) {
  const auto [entry, added] = data_->shared_parameters.try_emplace({value.type, value.bits});
  return added ? entry->second = own_parameter(value) : entry->second;
}

node_id recorder::own_parameter(constant value) {
  data_->parameters.push_back(value.bits);
  return append(*data_, {form::parameter, value.type, {}, data_->parameters.size() - 1});
}

node_id recorder::outside(constant value) {
  return data_->has_captures && value.type != kind::boolean ? parameter(value) : literal(value);
}

node_id recorder::work_item() { return intern(*data_, {form::work_item, kind::u64}); }
node_id recorder::pass() { return intern(*data_, {form::pass, kind::u32}); }

node_id recorder::apply(op code, node_id a, node_id b) {
  const graph_data& data = *data_;
  const auto order = [&](node_id id) { return std::pair(data[id].is == form::literal, id); };
  if (commutes(code) && order(b) < order(a)) std::swap(a, b);
  if (const auto right = data.literal_at(b)) {
    if (const auto left = data.literal_at(a)) return literal(fold(code, *left, *right));
    if (is_neutral(code, *right)) return a;
    if (is_absorbing(code, *right)) return b;
  }
  return intern(*data_, {form::operation, is_comparison(code) ? kind::boolean : data[a].type,
                         is_unary(code) ? std::vector{a} : std::vector{a, b},
                         static_cast<std::uint64_t>(code)});
}

node_id recorder::fuse(node_id a, node_id b, node_id c) {
  return intern(*data_, {form::fusion, (*data_)[a].type, {std::min(a, b), std::max(a, b), c}});
}

node_id recorder::convert(kind type, node_id value) {
  if ((*data_)[value].type == type) return value;
  if (const auto known = data_->literal_at(value)) return literal(converted(type, *known));
  return intern(*data_, {form::conversion, type, {value}});
}

node_id recorder::choose(node_id condition, node_id a, node_id b) {
  if (const auto known = data_->literal_at(condition)) return known->bits != 0 ? a : b;
  return a == b ? a : intern(*data_, {form::choice, (*data_)[a].type, {condition, a, b}});
}

void recorder::copy_inputs_but(function_ref<bool(std::span<const std::byte>)> lasts) {
  data_->lasts.emplace(lasts);
}

buffer_id recorder::buffer(const void* data, std::size_t bytes, traffic moves) {
  const auto* address = static_cast<const std::byte*>(data);
  auto& all = data_->buffers;
  const auto found = std::ranges::find_if(all, [&](const buffer_record& each) {
    return each.address == address && each.size == bytes && each.moves == moves &&
           (each.copy.empty() || std::memcmp(each.copy.data(), address, bytes) == 0);
  });
  if (found != all.end()) return static_cast<buffer_id>(found - all.begin());
  check_limit(all.size(), most_buffers, "arrays");
  buffer_record& made = all.emplace_back(buffer_record{address, bytes, moves});
  if (moves == traffic::in && data_->lasts && !(*data_->lasts)({address, bytes})) {
    made.copy.assign(address, address + bytes);
  }
  return static_cast<buffer_id>(all.size() - 1);
}

buffer_id recorder::buffer_at(node_id pointer, traffic moves) {
  check_limit(data_->buffers.size(), most_buffers, "arrays");
  data_->buffers.push_back({nullptr, 0, moves, {}, pointer});
  return static_cast<buffer_id>(data_->buffers.size() - 1);
}

node_id recorder::load(kind type, buffer_id from, node_id index) {
  node made{form::load, type, {index}, static_cast<std::uint64_t>(from)};
  if (data_->buffers[made.number].moves == traffic::in) return intern(*data_, std::move(made));
  // The kernel may have changed it, so it stays where it is.
  made.varies = (2U << data_->open_loops.size()) - 2;
  return append(*data_, std::move(made));
}

void recorder::store(buffer_id into, node_id index, node_id value, node_id condition) {
  innermost(*data_).stores.push_back({into, index, value, condition, data_->nodes.size()});
}

node_id recorder::open_loop(node_id first, node_id end, node_id step) {
  check_limit(data_->open_loops.size(), most_depth, "loops within one another");
  data_->open_loops.push_back(data_->loops.size());
  loop& opened = data_->loops.emplace_back(loop{data_->open_loops.size(), first, end, step});
  return opened.index = append(
             *data_, {form::index, kind::u64, {}, data_->open_loops.back(), 1U << opened.depth});
}

void recorder::declare_independent() {
  data_->loops[data_->open_loops.back()].is_independent = true;
}

node_id recorder::carry(node_id initial) {
  const std::size_t which = data_->open_loops.back();
  loop& own = data_->loops[which];
  return own.variables.emplace_back(
      append(*data_, {form::variable, (*data_)[initial].type, {initial}, which, 1U << own.depth}));
}

void recorder::close_loop(std::span<node_id> values) {
  const std::size_t which = data_->open_loops.back();
  data_->open_loops.pop_back();
  loop& closed = data_->loops[which];
  closed.next_values.assign(values.begin(), values.end());
  std::uint32_t varies = variation_of(*data_, closed);
  if (!closed.does.empty()) {
    innermost(*data_).loops.push_back(which);
    varies = (1U << closed.depth) - 2;
  }
  closed.home = depth_of(varies);
  closed.closed_at = data_->nodes.size();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const node_id variable = closed.variables[i];
    values[i] = append(*data_, {form::outcome, (*data_)[variable].type, {variable}, which, varies});
  }
}

void recorder::set_result(node_id value) { data_->result = value; }

void recorder::set_launch(std::size_t work_items, unsigned passes) {
  data_->work_items = work_items;
  data_->passes = passes;
}

}  // namespace ec::detail::graph
