// The domain in which a number is a node of the graph that is being recorded.
#pragma once

#include <ec/detail/graph/graph.hpp>

namespace ec::detail::graph {

struct symbols {
  template <class T>
  using storage = node_id;

  template <class T>
  static node_id broadcast(T value) {
    return recorder::current().outside(constant::of(value));
  }
  template <class To, class From>
  static node_id convert(node_id value) {
    return recorder::current().convert(kind_of<To>, value);
  }
  template <op Code, class T>
  static node_id apply(node_id a, node_id b) {
    return recorder::current().apply(Code, a, b);
  }
  template <class T>
  static node_id fuse(node_id a, node_id b, node_id c) {
    return recorder::current().fuse(a, b, c);
  }
  template <class T>
  static node_id choose(node_id condition, node_id a, node_id b) {
    return recorder::current().choose(condition, a, b);
  }
};

template <class T>
using symbol = lifted<T, symbols>;

template <class T>
symbol<T> literal(T value) {
  return symbol<T>::of(recorder::current().literal(constant::of(value)));
}

template <class T>
symbol<T> parameter(T value) {
  return symbol<T>::of(recorder::current().parameter(constant::of(value)));
}

/// For a size or a stride that is to meet a number of this domain.
template <class Domain, class T>
auto varying(T value) {
  if constexpr (std::same_as<Domain, symbols>) {
    return parameter(value);
  } else {
    return value;
  }
}

}  // namespace ec::detail::graph
