// The operations on numbers that bodies are made of, and what each means.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <ec/detail/api.hpp>
#include <type_traits>

/// These have the same name in C++, OpenCL C and CUDA.
#define EC_DETAIL_EXACT_FUNCTIONS(X) X(fabs) X(sqrt) X(floor) X(ceil) X(round) X(rint)
#define EC_DETAIL_ROUNDED_FUNCTIONS(X) \
  X(exp) X(expm1) X(log) X(log1p) X(sin) X(cos) X(tan) X(tanh) X(erf) X(erfc)
#define EC_DETAIL_UNARY_FUNCTIONS(X) EC_DETAIL_EXACT_FUNCTIONS(X) EC_DETAIL_ROUNDED_FUNCTIONS(X)
#define EC_DETAIL_BINARY_FUNCTIONS(X) X(pow) X(atan2)

#define EC_DETAIL_ARITHMETIC(X) X(add, +) X(subtract, -) X(multiply, *) X(divide, /)
#define EC_DETAIL_INTEGER_ARITHMETIC(X) \
  X(remainder, %) X(bit_and, &) X(bit_or, |) X(bit_xor, ^) X(shift_left, <<) X(shift_right, >>)
#define EC_DETAIL_COMPARISONS(X) X(less, <) X(less_equal, <=) X(equal, ==) X(not_equal, !=)
#define EC_DETAIL_OPERATORS(X) \
  EC_DETAIL_ARITHMETIC(X) EC_DETAIL_INTEGER_ARITHMETIC(X) EC_DETAIL_COMPARISONS(X)

namespace ec::detail::graph {

enum class op : std::uint8_t {
#define EC_DETAIL_NAME(name, ...) name,
  EC_DETAIL_OPERATORS(EC_DETAIL_NAME) EC_DETAIL_BINARY_FUNCTIONS(EC_DETAIL_NAME)
      EC_DETAIL_UNARY_FUNCTIONS(EC_DETAIL_NAME) negate
#undef EC_DETAIL_NAME
};

constexpr bool is_comparison(op code) { return code >= op::less && code <= op::not_equal; }
constexpr bool is_function(op code) { return code >= op::pow && code < op::negate; }
constexpr bool is_unary(op code) { return code >= op::fabs; }
/// Libraries differ in its last bits, so every CPU variant takes it from ours.
constexpr bool is_approximate(op code) {
  return is_function(code) && (code < op::fabs || code >= op::exp);
}
constexpr bool needs_integers(op code) { return code >= op::remainder && code <= op::shift_right; }

/// On signed integers too, since a value that will be discarded may overflow.
constexpr bool wraps(op code) {
  return code <= op::multiply || code == op::shift_left || code == op::negate;
}

template <op Code, class T>
using result_of = std::conditional_t<is_comparison(Code), bool, T>;

EC_API float approximate(op code, float a, float b) noexcept;
EC_API double approximate(op code, double a, double b) noexcept;

/// Both operands have been converted to one type. A unary operation ignores the second.
template <op Code, class T>
result_of<Code, T> compute(T a, [[maybe_unused]] T b) {
  if constexpr (std::signed_integral<T> && wraps(Code)) {
    using bits = std::make_unsigned_t<T>;
    return static_cast<T>(compute<Code>(static_cast<bits>(a), static_cast<bits>(b)));
  }
#define EC_DETAIL_OPERATOR(name, sign) \
  if constexpr (Code == op::name) return static_cast<result_of<Code, T>>(a sign b);
#define EC_DETAIL_UNARY(name) \
  if constexpr (Code == op::name) return std::name(a);
  EC_DETAIL_OPERATORS(EC_DETAIL_OPERATOR)
  EC_DETAIL_EXACT_FUNCTIONS(EC_DETAIL_UNARY)
#undef EC_DETAIL_OPERATOR
#undef EC_DETAIL_UNARY
  if constexpr (is_approximate(Code)) return approximate(Code, a, b);
  if constexpr (Code == op::negate) return static_cast<T>(-a);
}

}  // namespace ec::detail::graph
