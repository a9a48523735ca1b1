// Where elements come from. A span, or a named vector, array or buffer, is a source as it stands.
// Sources refer to their data, and can be indexed, nested in a body, and asked for their `size()`.
#pragma once

#include <ec/detail/mapreduce/cells.hpp>

namespace ec::mr {

/// The elements of a range. Those of a description are what would reach its sink, which is left
/// out.
template <class Range>
auto from(Range&& range) {
  return detail::mapreduce::as_sequence(std::forward<Range>(range));
}

/// The same, for a body to capture and index. An index past either end reads that end.
template <class Range>
auto table(Range&& range) {
  return mr::from(std::forward<Range>(range));
}

/// `first`, `first + 1`, and so on while below `end`.
template <std::integral First, std::integral End>
auto indices(First first, End end) {
  using type = std::common_type_t<First, End>;
  const auto low = static_cast<type>(first);
  const auto high = static_cast<type>(end);
  const std::size_t count =
      low < high ? static_cast<std::size_t>(high) - static_cast<std::size_t>(low) : 0;
  return detail::mapreduce::index_range<type>{{}, low, count};
}

/// Within a body, the bounds may depend on the element.
template <detail::graph::number First, detail::graph::number End>
  requires(detail::graph::lifted_number<First> || detail::graph::lifted_number<End>)
auto indices(First first, End end) {
  using namespace detail::mapreduce;
  using type = std::common_type_t<plain_t<First>, plain_t<End>>;
  using domain = domain_of_numbers<First, End>;
  static_assert(std::integral<type>, "an index is an integer; use ec::mr::cast<int>");
  if constexpr (!has_lanes<domain>) {
    return mr::indices(to<type, scalars>(first), to<type, scalars>(end));
  } else {
    using length = std::make_unsigned_t<type>;
    const auto low = to<type, domain>(first);
    const auto high = to<type, domain>(end);
    return ragged_range<type, domain>{
        {}, low, choose(low < high, cast_to<length>(high - low), length{0})};
  }
}

template <detail::graph::number End>
auto indices(End end) {
  return mr::indices(detail::graph::plain_t<End>{0}, end);
}

/// A tuple of the elements at each position. If the lengths differ, running it throws
/// `std::invalid_argument`.
template <class First, class... Others>
auto zip(First&& first, Others&&... others) {
  return [](const auto&... parts) {
    return detail::mapreduce::zipped<std::remove_cvref_t<decltype(parts)>...>{
        {}, boost::hana::make_tuple(parts...)};
  }(mr::from(std::forward<First>(first)), mr::from(std::forward<Others>(others))...);
}

/// Each row is a source in turn.
template <class T>
auto rows(lib::matrix_view<T> matrix) {
  return detail::mapreduce::matrix_rows<std::remove_const_t<T>>{
      {}, {matrix.data, matrix.rows, matrix.columns, matrix.stride}};
}

/// The cells, row after row. A stencil on them has two dimensions, and they can be stored to a
/// matrix.
template <class T>
auto cells(lib::matrix_view<T> matrix) {
  return detail::mapreduce::matrix_cells<std::remove_const_t<T>>{
      {}, {matrix.data, matrix.rows, matrix.columns, matrix.stride}};
}

template <class T>
auto cells(lib::image_view<T> image) {
  return mr::cells(lib::matrix_view<T>{image.data, image.height, image.width, image.stride});
}

/// A buffer as a matrix, for `rows`, `cells` or a destination. Throws `std::invalid_argument`
/// unless it is of whole rows.
template <detail::mapreduce::lasting_buffer Buffer>
auto matrix(Buffer&& values, std::size_t columns) {
  const auto all = detail::mapreduce::span_of_buffer<false>(values);
  if (columns == 0 ? !all.empty() : all.size() % columns != 0)
    detail::mapreduce::sizes_differ("a buffer of {} elements is not of rows of {}", all.size(),
                                    columns);
  return lib::matrix_view<typename decltype(all)::element_type>{
      all.data(), columns == 0 ? 0 : all.size() / columns, columns};
}

}  // namespace ec::mr
