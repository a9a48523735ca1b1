#include <utility>

#include "graph/constants.hpp"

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

}  // namespace ec::detail::graph
