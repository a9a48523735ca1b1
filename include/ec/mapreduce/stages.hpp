// What follows a source and a `|`: any number of stages, and then one sink.
#pragma once

#include <ec/detail/mapreduce/lower_sparse.hpp>
#include <ec/detail/mapreduce/scan.hpp>
#include <ec/detail/mapreduce/stencil.hpp>
#include <ec/mapreduce/reducers.hpp>

namespace ec::mr {

/// A body takes an element, or each of its fields.
template <class Body>
auto map(Body body) {
  return detail::mapreduce::map_stage<Body>{std::move(body)};
}

template <class Body>
auto filter(Body body) {
  return detail::mapreduce::filter_stage<Body>{std::move(body)};
}

/// Each element becomes the reduction of those up to it, itself included.
template <class Reducer>
auto scan(const Reducer& reducer) {
  return detail::mapreduce::scan_stage<Reducer, false>{reducer};
}

/// Each becomes the reduction of those before it, and so the first becomes the identity.
template <class Reducer>
auto exclusive_scan(const Reducer& reducer) {
  return detail::mapreduce::scan_stage<Reducer, true>{reducer};
}

/// What a stencil reads outside: the nearest element, that from the other side, or a constant.
inline constexpr detail::mapreduce::border<detail::mapreduce::border_kind::replicate> replicate{};
inline constexpr detail::mapreduce::border<detail::mapreduce::border_kind::wrap> wrap{};
template <class Value>
auto constant(Value value) {
  return detail::mapreduce::border<detail::mapreduce::border_kind::constant, Value>{value};
}

/// The body takes `at`, where `at(i)` is the element i places on; or among `cells`, `at(i, j)` is i
/// rows down and j columns right. No offset may be greater than `radius`.
template <class Border, class Body>
auto stencil(std::size_t radius, Border outside, Body body) {
  static_assert(
      requires { Border::kind; }, "a border is ec::mr::replicate, wrap or constant(value)");
  return detail::mapreduce::stencil_stage<Border, Body>{radius, outside, std::move(body)};
}

/// With no element, the result is the identity.
template <class Reducer>
auto reduce(const Reducer& reducer) {
  static_assert(detail::mapreduce::reducer_type<Reducer>,
                "give reduce a reducer, or an initial value and a function");
  return detail::mapreduce::reduce_sink<Reducer>{reducer};
}

template <class T, class Function>
auto reduce(T initial, Function function) {
  return mr::reduce(mr::in_order(initial, function));
}

/// An element is a key and then a value for each destination. Place `key` of a span gets the
/// reduction of its values, in the span's own type; and row `key` of a matrix that of its rows. A
/// key out of range throws `std::out_of_range`, and changes no destination.
template <class Reducer, class... Destinations>
auto reduce_by_key(const Reducer& reducer, Destinations&&... destinations) {
  using namespace detail::mapreduce;
  static_assert(reducer_type<Reducer> && sizeof...(Destinations) != 0,
                "give reduce_by_key a reducer, and then destinations");
  return keyed_sink<Reducer, decltype(as_destination(std::declval<Destinations>()))...>{
      reducer, {as_destination(std::forward<Destinations>(destinations))...}};
}

/// An element is a key and a value. The map gets the keys that occur, and loses any others.
template <class Reducer, detail::mapreduce::keyed_map Map>
auto reduce_by_key(const Reducer& reducer, Map& destination) {
  static_assert(detail::mapreduce::reducer_type<Reducer>,
                "give reduce_by_key a reducer, and then destinations");
  return detail::mapreduce::sparse_sink<Reducer, Map>{reducer, &destination};
}

/// Each destination has a place for each element of the source, and with several, an element has a
/// field for each. After a filter the kept ones go to the front. The result is how many are stored.
/// A destination may be a span that is also a source.
template <class... Destinations>
auto store(Destinations&&... destinations) {
  using namespace detail::mapreduce;
  static_assert(sizeof...(Destinations) != 0, "give store a destination");
  return store_sink<decltype(as_destination(std::declval<Destinations>()))...>{
      {as_destination(std::forward<Destinations>(destinations))...}};
}

/// After a sink: the result is `function` of what it was. It is called once, on the host.
template <class Function>
auto then(Function function) {
  return detail::mapreduce::finishing<Function>{function};
}

/// After a sink: the same bits from every variant on the CPU, on any number of threads.
inline constexpr detail::mapreduce::deterministic_mode deterministic{};

}  // namespace ec::mr
