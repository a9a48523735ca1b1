// For bodies, beside the operators of C++. Each takes plain numbers, packs and symbols alike.
#pragma once

#include <ec/mapreduce/reducers.hpp>

namespace ec::mr {

/// The type of the numbers in a value: `float` for a `float`, and for a pack or a symbol of them.
template <class T>
using plain = detail::dsl::plain_t<std::remove_cvref_t<T>>;

/// `static_cast`.
template <class T, detail::dsl::number X>
auto cast(X x) {
  return detail::dsl::cast_to<T>(x);
}

/// `condition ? a : b`, also on tuples. Both are evaluated.
template <detail::dsl::number Condition, class A, class B>
auto select(Condition condition, A a, B b) {
  const auto pick = [&](const auto& x, const auto& y) {
    return detail::dsl::choose(condition, x, y);
  };
  return detail::dsl::map_leaves(pick, a, b);
}

template <detail::dsl::number X, detail::dsl::number Low, detail::dsl::number High>
auto clamp(X x, Low low, High high) {
  return min(max(x, low), high);
}

// As in <cmath>, integers count as `double`.
#define EC_DETAIL_UNARY(name)                                           \
  template <detail::dsl::number X>                                      \
  auto name(X x) {                                                      \
    using namespace detail::dsl;                                        \
    return apply_as<op::name, decltype(std::name(plain_t<X>{}))>(x, x); \
  }
#define EC_DETAIL_BINARY(name)                                                        \
  template <detail::dsl::number X, detail::dsl::number Y>                             \
  auto name(X x, Y y) {                                                               \
    using namespace detail::dsl;                                                      \
    return apply_as<op::name, decltype(std::name(plain_t<X>{}, plain_t<Y>{}))>(x, y); \
  }
// fabs, sqrt, floor, ceil, round, exp, log, sin, cos, tan, tanh and erf; pow and atan2.
EC_DETAIL_UNARY_FUNCTIONS(EC_DETAIL_UNARY)
EC_DETAIL_BINARY_FUNCTIONS(EC_DETAIL_BINARY)
#undef EC_DETAIL_UNARY
#undef EC_DETAIL_BINARY

template <detail::dsl::number X>
auto abs(X x) {
  if constexpr (std::floating_point<detail::dsl::plain_t<X>>) {
    return mr::fabs(x);
  } else {
    return mr::select(x < detail::dsl::plain_t<X>{1}, -x, x);
  }
}

}  // namespace ec::mr
