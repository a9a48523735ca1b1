// For bodies, beside the operators of C++. Each takes plain numbers, packs and symbols alike.
#pragma once

#include <ec/detail/graph/complex.hpp>
#include <ec/mapreduce/reducers.hpp>

namespace ec::mr {

// plain, cast, abs, complex, and the functions of <cmath>.
using namespace detail::graph::functions;

/// `condition ? a : b`, also on tuples. Both are evaluated.
template <detail::graph::number Condition, class A, class B>
auto select(Condition condition, A a, B b) {
  const auto pick = [&](const auto& x, const auto& y) {
    return detail::graph::choose(condition, x, y);
  };
  return detail::mapreduce::map_leaves(pick, a, b);
}

template <detail::graph::number X, detail::graph::number Low, detail::graph::number High>
auto clamp(X x, Low low, High high) {
  return min(max(x, low), high);
}

}  // namespace ec::mr
