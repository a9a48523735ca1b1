// The functions on numbers that ec::mr and ec::gen have in common.
#pragma once

#include <ec/detail/graph/lifted.hpp>

namespace ec::detail::graph::functions {

/// The type of the numbers in a value: `float` for a `float`, and for a pack or a symbol of them.
template <class T>
using plain = plain_t<std::remove_cvref_t<T>>;

/// `static_cast`.
template <class T, number X>
auto cast(X x) {
  return cast_to<T>(x);
}

// As in <cmath>, integers count as `double`.
#define EC_DETAIL_UNARY(name)                                           \
  template <number X>                                                   \
  auto name(X x) {                                                      \
    return apply_as<op::name, decltype(std::name(plain_t<X>{}))>(x, x); \
  }
#define EC_DETAIL_BINARY(name)                                                        \
  template <number X, number Y>                                                       \
  auto name(X x, Y y) {                                                               \
    return apply_as<op::name, decltype(std::name(plain_t<X>{}, plain_t<Y>{}))>(x, y); \
  }
// fabs, sqrt, floor, ceil, round, rint, exp, expm1, log, log1p, sin, cos, tan, tanh, erf and erfc;
// pow and atan2.
EC_DETAIL_UNARY_FUNCTIONS(EC_DETAIL_UNARY)
EC_DETAIL_BINARY_FUNCTIONS(EC_DETAIL_BINARY)
#undef EC_DETAIL_UNARY
#undef EC_DETAIL_BINARY

/// `a * b + c`, rounded once. Nothing else is ever fused. It is slow on a CPU that has no such
/// instruction.
template <number A, number B, number C>
auto fma(A a, B b, C c) {
  using type = decltype(std::fma(plain_t<A>{}, plain_t<B>{}, plain_t<C>{}));
  using domain = domain_of_numbers<A, B, C>;
  if constexpr (std::same_as<domain, scalars>) {
    return std::fma(a, b, c);
  } else {
    return lifted<type, domain>::of(domain::template fuse<type>(
        to<type, domain>(a).held, to<type, domain>(b).held, to<type, domain>(c).held));
  }
}

template <number X>
auto abs(X x) {
  if constexpr (std::floating_point<plain_t<X>>) {
    return functions::fabs(x);
  } else {
    return choose(x < plain_t<X>{1}, -x, x);
  }
}

}  // namespace ec::detail::graph::functions
