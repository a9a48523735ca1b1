// The meaning of a clause, as far as ranking can reason about it: C++ arithmetic over terms.
// Every conversion is explicit here, so both operands of an operator have the same type, shifts
// aside.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace ec::bundler {

struct scalar {
  enum class family : std::uint8_t { boolean, signed_int, unsigned_int, pointer, floating, text };
  family kind = family::boolean;
  unsigned bits = 1;

  friend bool operator==(const scalar&, const scalar&) = default;
};

enum class operation : std::uint8_t {
  // Leaves.
  constant,
  term,
  cpu,
  // One operand.
  convert,
  logical_not,
  negate,
  complement,
  // Two.
  logical_and,
  logical_or,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  // Three.
  choose,
};

/// Stands for parameter N in `formula::text`, as this character and then `char(N + 1)`.
inline constexpr char parameter_mark = '\x01';

struct formula {
  operation op = operation::constant;
  scalar type;
  std::vector<formula> operands{};

  /// A constant's value.
  std::uint64_t integer = 0;
  double real = 0;

  /// A term is a parameter, or anything whose value is unknown; equal keys mean equal values.
  /// Also a CPU feature's name, or a string literal.
  std::string key{};
  /// How to show a term, or a comparison of floating-point values.
  std::string text{};
  /// A term that is just a parameter, or the size of a standard container that is one.
  bool is_plain_read = false;
  /// For a term of enumeration type.
  std::vector<std::pair<std::string, std::uint64_t>> enumerators{};

  [[nodiscard]] bool is_true() const {
    return op == operation::constant && type == scalar{} && integer != 0;
  }
};

/// Whether it is made of nothing but CPU features.
inline bool is_of_cpu_alone(const formula& whole) {
  const bool joins = whole.op == operation::logical_not || whole.op == operation::logical_and ||
                     whole.op == operation::logical_or;
  return joins ? std::ranges::all_of(whole.operands, is_of_cpu_alone)
               : whole.op == operation::cpu ||
                     (whole.op == operation::constant && whole.type == scalar{});
}

inline formula cpu_formula(std::string feature) {
  return {.op = operation::cpu, .type = {}, .key = std::move(feature)};
}

}  // namespace ec::bundler
