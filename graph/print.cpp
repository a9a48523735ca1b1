// One printer serves OpenCL C and CUDA, which hardly differ. Only what a store needs is printed,
// and each node goes in the outermost block that has its operands.
#include <algorithm>
#include <ec/detail/graph/print.hpp>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "graph/constants.hpp"
#include "graph/graph_data.hpp"

namespace ec::detail::graph {
namespace {

template <class... Parts>
std::string joined(const Parts&... parts) {
  std::string text;
  const auto add = [&]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part>) {
      text += digits_of(part);
    } else {
      text += part;
    }
  };
  (add(parts), ...);
  return text;
}

const char* name_of(kind type) {
  constexpr const char* names[] = {"bool", "char", "uchar", "short", "ushort", "int",
                                   "uint", "long", "ulong", "float", "double"};
  return type == kind::i8 ? "signed char" : names[static_cast<std::size_t>(type)];
}

/// OpenCL has no `bool` in memory.
const char* stored_name_of(kind type) { return name_of(type == kind::boolean ? kind::u8 : type); }

const char* spelling_of(op code) {
  switch (code) {
#define EC_OPERATOR(name, sign) \
  case op::name: return #sign;
#define EC_FUNCTION(name) \
  case op::name: return #name;
    EC_DETAIL_OPERATORS(EC_OPERATOR)
    EC_DETAIL_UNARY_FUNCTIONS(EC_FUNCTION)
    EC_DETAIL_BINARY_FUNCTIONS(EC_FUNCTION)
    default: return "-";
  }
}

std::string literal_text(constant given) {
  const std::string text = with_value(given, [&]<class T>(T value) -> std::string {
    if constexpr (std::same_as<T, bool>) {
      return value ? "true" : "false";
    } else if constexpr (std::floating_point<T>) {
      if (!std::isfinite(value))
        return joined("as_", name_of(given.type), "(", given.bits,
                      sizeof value == 4 ? "u)" : "ul)");
      const std::string digits = joined(value);
      return joined(digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "",
                    sizeof value == 4 ? "f" : "");
    } else {
      const std::string suffix = joined(std::is_unsigned_v<T> && sizeof value >= 4 ? "u" : "",
                                        sizeof value == 8 ? "l" : "");
      // The least integer has no literal.
      if (std::is_signed_v<T> && value == std::numeric_limits<T>::min())
        return joined(value + 1, suffix, " - 1");
      return joined(+value, suffix);
    }
  });
  return text.starts_with('-') ? joined("(", text, ")") : text;
}

class printer {
 public:
  /// `space` qualifies a pointer to the device's memory.
  printer(const graph_data& data, const char* space)
      : data_(data), space_(space), names_(data.nodes.size()) {}

  std::string body() && {
    write(data_.does, 0);
    return std::move(blocks_[0]);
  }

 private:
  void line(std::size_t depth, const std::string& text) {
    blocks_[depth] += joined("  ", text, "\n");
  }

  std::string& name_at(node_id id) { return names_[static_cast<std::size_t>(id)]; }

  std::string cell(kind type, std::uint64_t buffer, const std::string& index, const char* access) {
    return joined("((", space_, access, stored_name_of(type), "*)a", buffer, ")[", index, "]");
  }

  /// Prints what it needs first. Not by recursion on operands, since a chain may be very long.
  const std::string& value(node_id wanted) {
    for (std::vector<node_id> waiting{wanted}; !waiting.empty();) {
      const node_id id = waiting.back();
      const node& made = data_[id];
      if (made.is == form::outcome) {
        write_loop(made.number);
        name_at(id) = name_at(made.operands[0]);
      }
      const auto missing =
          std::ranges::find_if(made.operands, [&](node_id each) { return name_at(each).empty(); });
      if (name_at(id).empty() && missing != made.operands.end()) {
        waiting.push_back(*missing);
        continue;
      }
      if (name_at(id).empty()) name_at(id) = define(made);
      waiting.pop_back();
    }
    return name_at(wanted);
  }

  std::string define(const node& made) {
    if (made.is == form::literal) return literal_text({made.type, made.number});
    if (made.is == form::work_item) return "item";
    if (made.is == form::pass) return "pass";
    std::string name =
        made.is == form::parameter ? joined("p", made.number) : joined("t", temporaries_++);
    line(depth_of(made.varies),
         joined("const ", name_of(made.type), " ", name, " = ", expression(made), ";"));
    return name;
  }

  std::string expression(const node& made) {
    const auto operand = [&](std::size_t i) -> const std::string& {
      return name_at(made.operands[i]);
    };
    switch (made.is) {
      case form::parameter:
        return joined("*(", space_, "const ", stored_name_of(made.type), "*)(parameters + ",
                      made.number, ")");
      case form::fusion: return joined("fma(", operand(0), ", ", operand(1), ", ", operand(2), ")");
      case form::conversion: return joined("(", name_of(made.type), ")", operand(0));
      case form::choice: return joined(operand(0), " ? ", operand(1), " : ", operand(2));
      case form::load: return cell(made.type, made.number, operand(0), "const ");
      default: break;
    }
    const auto code = static_cast<op>(made.number);
    if (code == op::negate) return joined("-", operand(0));
    if (is_unary(code)) return joined(spelling_of(code), "(", operand(0), ")");
    if (is_function(code)) return joined(spelling_of(code), "(", operand(0), ", ", operand(1), ")");
    return joined(operand(0), " ", spelling_of(code), " ", operand(1));
  }

  void write(const effects& does, std::size_t depth) {
    std::vector<std::string> statements;
    for (const auto& [into, index, stored, condition, made_at] : does.stores) {
      const std::string guard =
          value(condition) == "true" ? "" : joined("if (", value(condition), ") ");
      const std::string place =
          cell(data_[stored].type, static_cast<std::uint64_t>(into), value(index), "");
      statements.push_back(joined(guard, place, " = ", value(stored), ";"));
    }
    for (const std::size_t each : does.loops) write_loop(each);
    for (const std::string& each : statements) line(depth, each);
  }

  /// Loops that store keep their order, even if the outcome of a later one is wanted first.
  void write_those_before(std::size_t which, const effects& among) {
    if (std::ranges::count(among.loops, which) == 0) return;
    for (std::size_t i = 0; among.loops[i] != which; ++i) write_loop(among.loops[i]);
  }

  void write_loop(std::size_t which) {
    if (!written_.insert(which).second) return;
    write_those_before(which, data_.does);
    for (const loop& each : data_.loops) write_those_before(which, each.does);
    const loop& own = data_.loops[which];
    const std::string index = name_at(own.index) = joined("i", which);
    std::string text;
    for (const node_id each : own.variables) {
      const std::string initial = value(data_[each].operands[0]);
      name_at(each) = joined("v", variables_++);
      text += joined("  ", name_of(data_[each].type), " ", name_at(each), " = ", initial, ";\n");
    }
    const std::array range{value(own.first), value(own.end), value(own.step)};
    text += joined("  for (ulong ", index, " = ", range[0], "; ", index, " < ", range[1], "; ",
                   index, " += ", range[2], ") {\n");

    // Another loop of this depth may be waiting for this one's outcome.
    std::string interrupted = std::exchange(blocks_[own.depth], {});
    std::vector<std::string> updates;
    for (std::size_t i = 0; i < own.variables.size(); ++i) {
      std::string next = value(own.next_values[i]);
      if (data_[own.next_values[i]].is == form::variable) {  // It may be about to change.
        line(own.depth, joined("const ", name_of(data_[own.variables[i]].type), " t", temporaries_,
                               " = ", next, ";"));
        next = joined("t", temporaries_++);
      }
      updates.push_back(joined(name_at(own.variables[i]), " = ", next, ";"));
    }
    write(own.does, own.depth);
    for (const std::string& each : updates) line(own.depth, each);
    bool starts_line = true;
    for (const char c : std::exchange(blocks_[own.depth], std::move(interrupted))) {
      text.append(starts_line ? 2 : 0, ' ') += c;
      starts_line = c == '\n';
    }
    blocks_[own.home] += text + "  }\n";
  }

  const graph_data& data_;
  const char* space_;
  std::vector<std::string> names_;
  std::array<std::string, recorder::most_depth + 1> blocks_;
  std::set<std::size_t> written_;
  std::size_t temporaries_ = 0;
  std::size_t variables_ = 0;
};

constexpr const char* cuda_preamble = R"(#define as_float __uint_as_float
#define as_double __longlong_as_double
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
)";

}  // namespace

std::string source_of(language kind, const recorder& recorded) {
  const graph_data& data = recorded.data();
  const bool is_cuda = kind == language::cuda;
  const char* space = is_cuda ? "" : "global ";
  std::string text = is_cuda ? cuda_preamble : "#pragma OPENCL FP_CONTRACT OFF\n";
  text += joined("\n", is_cuda ? "extern \"C\" __global__" : "kernel", " void ", kernel_name,
                 "(ulong items, uint pass, ", space, "const ulong* parameters");
  for (std::size_t i = 0; i < data.buffers.size(); ++i) {
    text += joined(",\n    ", space, data.buffers[i].moves == traffic::in ? "const " : "",
                   "char* a", i);
  }
  return joined(text, ") {\n  const ulong item = ",
                is_cuda ? "blockIdx.x * (ulong)blockDim.x + threadIdx.x" : "get_global_id(0)",
                ";\n  if (item >= items) return;\n", printer(data, space).body(), "}\n");
}

}  // namespace ec::detail::graph
