// A whole computation: elements, and the sink that they go to.
#pragma once

#include <ec/detail/mapreduce/buffers.hpp>
#include <ec/detail/mapreduce/reduction.hpp>
#include <ranges>

namespace ec::detail::mapreduce {

template <class Reducer>
struct reduce_sink {
  static constexpr freedom order = Reducer::order;
  static constexpr bool has_captures = Reducer::has_captures;
  Reducer reducer;
};

// A destination is a `std::span`, with a value at each place, or a matrix, with a row.

template <class Reducer, class... Destinations>
struct keyed_sink {
  static constexpr freedom order = Reducer::order;
  static constexpr bool has_captures = Reducer::has_captures;
  Reducer reducer;
  std::tuple<Destinations...> destinations;
};

template <class Reducer, class Map>
struct sparse_sink {
  static constexpr freedom order = Reducer::order;
  static constexpr bool has_captures = Reducer::has_captures;
  Reducer reducer;
  Map* destination;
};

template <class... Destinations>
struct store_sink {
  static constexpr freedom order = freedom::reorder;
  static constexpr bool has_captures = false;
  std::tuple<Destinations...> destinations;
};

template <class T>
concept sink = requires { T::order; } && !requires { T::is_indexed; };

struct unchanged {
  template <class T>
  T operator()(const T& result) const {
    return result;
  }
};

template <class Elements, class Sink, bool Deterministic = false, class Finish = unchanged>
struct description {
  static constexpr bool is_deterministic = Deterministic;
  static constexpr freedom order = Elements::is_serial ? freedom::none : Sink::order;

  Elements elements;
  Sink into;
  Finish finish{};
};

template <class T>
inline constexpr bool is_description = false;
template <class Elements, class Sink, bool Deterministic, class Finish>
inline constexpr bool is_description<description<Elements, Sink, Deterministic, Finish>> = true;

template <class T>
inline constexpr bool is_matrix = false;
template <class T>
inline constexpr bool is_matrix<lib::matrix_view<T>> = true;

/// A span as a matrix of one column.
template <class T>
lib::matrix_view<T> as_matrix(std::span<T> values) {
  return {values.data(), values.size(), 1};
}
template <class T>
lib::matrix_view<T> as_matrix(lib::matrix_view<T> matrix) {
  return matrix;
}

template <class T>
void narrow(std::span<T>& values, std::size_t first, std::size_t count) {
  values = values.subspan(first, count);
}
template <class T>
void narrow(lib::matrix_view<T>& matrix, std::size_t first, std::size_t count) {
  matrix = matrix.part(first, 0, count, matrix.columns);
}

template <class Range>
concept lasting_range = std::ranges::contiguous_range<Range> && std::ranges::borrowed_range<Range>;

template <class Given>
auto as_destination(Given&& given) {
  if constexpr (is_matrix<std::remove_cvref_t<Given>>) {
    static_assert(!std::is_const_v<std::remove_pointer_t<decltype(given.data)>>,
                  "this destination is const");
    return given;
  } else if constexpr (requires { given.width, given.height; }) {
    return as_destination(lib::matrix_view<std::remove_pointer_t<decltype(given.data)>>{
        given.data, given.height, given.width, given.stride});
  } else if constexpr (lasting_buffer<Given>) {
    static_assert(requires { given.write(); }, "this destination is const");
    return span_of_buffer<false>(given);
  } else {
    static_assert(lasting_range<Given>,
                  "a destination is a span, a named vector, array or buffer, or a matrix_view");
    using element = std::remove_reference_t<std::ranges::range_reference_t<Given>>;
    static_assert(!std::is_const_v<element>, "this destination is const");
    return std::span<element>(given);
  }
}

template <class Given>
auto as_sequence(Given&& given) {
  using type = std::remove_cvref_t<Given>;
  if constexpr (sequence<type>) {
    return given;
  } else if constexpr (is_description<type>) {
    return given.elements;
  } else if constexpr (lasting_buffer<Given>) {
    return elements<typename type::value_type>{{}, span_of_buffer<true>(given)};
  } else {
    static_assert(lasting_range<Given>,
                  "a source is a span, a named vector, array or buffer, or comes from indices, "
                  "rows, cells or zip");
    return elements<std::ranges::range_value_t<Given>>{{}, given};
  }
}

/// The part of an element that goes to destination `Index` of `Count`, after `Skipped` other
/// fields.
template <std::size_t Index, std::size_t Count, std::size_t Skipped, class Element>
const auto& part_for(const Element& element) {
  if constexpr (Count + Skipped == 1) {
    return element;
  } else {
    static_assert(structured<Element>,
                  "an element must be a tuple: any key, and a value for each destination");
    static_assert(
        field_count<const Element> == Count + Skipped,
        "an element must have a value for each destination, after the key if there is one");
    return std::get<Index + Skipped>(fields(element));
  }
}

template <class Row>
auto check_row(const Row& values, std::size_t columns) {
  static_assert(sequence<Row>,
                "what goes to a matrix is a row, or another sequence; or comes from cells");
  static_assert(!Row::has_scan, "a scan cannot be within a body");
  values.check();
  check_equal("a row of {} values goes to a matrix of {} columns", values.size(), columns);
}

struct deterministic_mode {};

template <class Finish>
struct finishing {
  Finish function;
};

template <class Left, class Stage>
  requires requires { Stage::filters; }
auto operator|(Left&& left, const Stage& stage) {
  static_assert(!is_description<std::remove_cvref_t<Left>>,
                "a description has ended at its sink; ec::mr::from gives its elements");
  return with_stage(as_sequence(std::forward<Left>(left)), stage);
}

/// A scan or a stencil.
template <class Left, class Stage>
  requires requires { Stage::is_producer; }
auto operator|(Left&& left, const Stage& stage) {
  static_assert(!is_description<std::remove_cvref_t<Left>>,
                "a description has ended at its sink; ec::mr::from gives its elements");
  return stage.after(as_sequence(std::forward<Left>(left)));
}

template <class Left, sink Sink>
auto operator|(Left&& left, const Sink& into) {
  static_assert(!is_description<std::remove_cvref_t<Left>>, "a description has one sink");
  auto from = as_sequence(std::forward<Left>(left));
  return description<decltype(from), Sink>{from, into};
}

template <class Elements, class Sink, bool Deterministic, class Finish>
auto operator|(const description<Elements, Sink, Deterministic, Finish>& whole,
               deterministic_mode /*mode*/) {
  return description<Elements, Sink, true, Finish>{whole.elements, whole.into, whole.finish};
}

template <class Elements, class Sink, bool Deterministic, class Earlier, class Finish>
auto operator|(const description<Elements, Sink, Deterministic, Earlier>& whole,
               const finishing<Finish>& last) {
  const auto both = [earlier = whole.finish, function = last.function](const auto& result) {
    return call(function, earlier(result));
  };
  return description<Elements, Sink, Deterministic, std::remove_const_t<decltype(both)>>{
      whole.elements, whole.into, both};
}

}  // namespace ec::detail::mapreduce
