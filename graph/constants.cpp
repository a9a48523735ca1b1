#include "graph/constants.hpp"

#include <utility>

namespace ec::detail::graph {
namespace {

/// Whether bodies can make this operation on this type. Smaller integers are only compared.
template <op Code, class T>
constexpr bool exists() {
  if (std::same_as<T, bool>) return Code >= op::bit_and && Code <= op::bit_xor;
  if (is_comparison(Code)) return true;
  return sizeof(T) >= 4 && (std::integral<T> ? !is_function(Code) : !needs_integers(Code));
}

template <op Code, class T>
constant fold_as(T a, T b) {
  if constexpr (!exists<Code, T>()) {
    __builtin_unreachable();
  } else {
    return constant::of(compute<Code>(a, b));
  }
}

bool equals(constant value, std::int64_t number) {
  return value.bits == converted(value.type, constant::of(number)).bits;
}

}  // namespace

constant fold(op code, constant a, constant b) {
  return with_value(a, [&]<class T>(T left) {
    const T right = with_value(b, [](auto value) { return static_cast<T>(value); });
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      constexpr constant (*by_code[])(T, T) = {fold_as<static_cast<op>(I), T>...};
      return by_code[static_cast<std::size_t>(code)](left, right);
    }(std::make_index_sequence<static_cast<std::size_t>(op::negate) + 1>());
  });
}

constant converted(kind type, constant value) {
  return with_value({type}, [&]<class To>(To) {
    return with_value(value, [](auto from) { return constant::of(static_cast<To>(from)); });
  });
}

bool is_neutral(op code, constant value) {
  switch (code) {
    // -0.0 + 0.0 is not -0.0.
    case op::add: return value.bits == converted(value.type, constant::of(-0.0)).bits;
    case op::subtract:
    case op::bit_or:
    case op::bit_xor:
    case op::shift_left:
    case op::shift_right: return equals(value, 0);
    case op::multiply:
    case op::divide: return equals(value, 1);
    case op::bit_and: return equals(value, -1);
    default: return false;
  }
}

bool is_absorbing(op code, constant value) {
  if (is_floating(value.type)) return false;
  if (code == op::bit_or) return equals(value, -1);
  return (code == op::multiply || code == op::bit_and) && equals(value, 0);
}

}  // namespace ec::detail::graph
