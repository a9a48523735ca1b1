// Sources. Each has a `size()`, and gives its element `at` a position of any domain.
#pragma once

#include <algorithm>
#include <ec/detail/mapreduce/checks.hpp>
#include <ec/detail/mapreduce/hana.hpp>
#include <ec/detail/mapreduce/memory.hpp>
#include <ec/lib/views.hpp>
#include <utility>

namespace ec::detail::mapreduce {

namespace hana = boost::hana;

template <class Self>
struct source : sequence_tag {
  static constexpr bool has_captures = false;
  static constexpr bool is_filtered = false;

  /// Throws if its parts do not fit together.
  void check() const {}

  /// The bytes that it needs for a pack, in whole cache lines.
  [[nodiscard]] std::size_t room() const { return 0; }

  /// Calls `visit(region)` for the memory that it reads.
  template <class Visit>
  void each_region(const Visit& /*visit*/) const {}

  /// Calls `take(element, is_kept)`, unless a filter can drop the element at once.
  template <class Position, class Take>
  auto push(const Position& at, const Take& take) const {
    take(self().at(at), std::true_type{});
  }

  /// The same two, with no short cut.
  template <class Position>
  auto pull(const Position& at) const {
    return std::pair(self().at(at), std::true_type{});
  }

  /// An index past either end reads that end, so that lanes that will be discarded are safe.
  template <number Index>
  auto operator[](Index index) const {
    using type = decltype(+plain_t<Index>{});
    static_assert(std::integral<type>, "an index is an integer; use ec::mr::cast<int>");
    self().check();
    if (self().size() == 0) refuse("a body indexes a table that is empty");
    constexpr auto most = static_cast<std::size_t>(std::numeric_limits<type>::max());
    const auto last =
        varying<domain_of<Index>>(static_cast<type>(std::min(self().size() - 1, most)));
    const auto inside = choose(last < index, last, choose(index < type{1}, type{0}, index));
    if constexpr (lifted_number<Index>) {
      return self().at(inside);
    } else {
      return self().at(static_cast<std::size_t>(inside));
    }
  }

 private:
  const Self& self() const { return static_cast<const Self&>(*this); }
};

template <class T>
struct elements : source<elements<T>> {
  std::span<const T> values;

  [[nodiscard]] std::size_t size() const { return values.size(); }

  template <class Position>
  auto at(const Position& position) const {
    return load(values, position);
  }

  template <class Visit>
  void each_region(const Visit& visit) const {
    visit(region{std::as_bytes(values), sizeof(T)});
  }
};

template <class T>
struct index_range : source<index_range<T>> {
  T first;
  std::size_t count;

  [[nodiscard]] std::size_t size() const { return count; }

  template <class Position>
  auto at(const Position& position) const {
    return index_at(position, first);
  }
};

template <class T, class Offset>
struct row : source<row<T, Offset>> {
  std::span<const T> matrix;
  Offset start;
  std::size_t columns;

  [[nodiscard]] std::size_t size() const { return columns; }

  template <class Position>
  auto at(const Position& column) const {
    return load(matrix, start + cast_to<std::size_t>(column));
  }
};

/// Neighbouring rows, one to a lane. They are a transposed copy, since a body may read a row many
/// times.
template <class T, class Domain>
struct row_pack : source<row_pack<T, Domain>> {
  const T* by_columns;
  /// The whole of it.
  lib::matrix_view<const T> original;

  [[nodiscard]] std::size_t size() const { return original.columns; }

  template <class Position>
  auto at(const Position& column) const {
    if constexpr (in_lanes<Position>) {
      const auto own = Domain::spill(column.held);
      return gather<Domain>(by_columns, [&](std::size_t i) {
        return (static_cast<std::size_t>(own[i]) * pack_size) + i;
      });
    } else {
      const T* const lanes = by_columns + (static_cast<std::size_t>(column) * pack_size);
      return lifted<T, Domain>::of(Domain::template load<T>(lanes));
    }
  }
};

/// All that a matrix spans, with the gaps between its rows.
template <class T>
std::span<T> extent_of(lib::matrix_view<T> matrix) {
  return {matrix.data, matrix.empty() ? 0 : ((matrix.rows - 1) * matrix.stride) + matrix.columns};
}

template <class T>
void check_stride(lib::matrix_view<T> matrix) {
  if (matrix.stride >= matrix.columns || matrix.empty()) return;
  sizes_differ("a matrix has a stride of {}, but its rows are {} long", matrix.stride,
               matrix.columns);
}

template <class T>
struct matrix_rows : source<matrix_rows<T>> {
  static_assert(number<T> && !std::same_as<T, bool>, "the elements of a matrix are numbers");

  lib::matrix_view<const T> matrix;

  [[nodiscard]] std::size_t size() const { return matrix.rows; }
  void check() const { check_stride(matrix); }

  template <number Position>
  auto at(const Position& i) const {
    const auto start = cast_to<std::size_t>(i) * varying<domain_of<Position>>(matrix.stride);
    return row<T, std::remove_const_t<decltype(start)>>{
        {}, extent_of(matrix), start, matrix.columns};
  }

  template <class Domain>
  auto at(const stretch<Domain>& position) const {
    T* const copy = reinterpret_cast<T*>(std::exchange(*position.spare, *position.spare + room()));
    const T* const first_row = matrix.row(position.first);
    for (std::size_t j = 0; j < matrix.columns; ++j) {
      const auto column =
          gather<Domain>(first_row + j, [&](std::size_t i) { return i * matrix.stride; });
      Domain::store(column.held, copy + (j * pack_size));
    }
    return row_pack<T, Domain>{{}, copy, matrix};
  }

  [[nodiscard]] std::size_t room() const {
    return ((matrix.columns * pack_size * sizeof(T)) + 63) / 64 * 64;
  }

  template <class Visit>
  void each_region(const Visit& visit) const {
    visit(region{std::as_bytes(extent_of(matrix)), 0});
  }
};

template <class... Parts>
struct zipped : source<zipped<Parts...>> {
  static_assert(!(Parts::is_filtered || ...),
                "zip needs an element at each position; filter after it");
  static constexpr bool has_captures = (Parts::has_captures || ...);

  hana::tuple<Parts...> parts;

  [[nodiscard]] std::size_t size() const { return hana::at_c<0>(parts).size(); }

  [[nodiscard]] std::size_t room() const {
    return hana::unpack(parts, [](const auto&... each) { return (each.room() + ...); });
  }

  void check() const {
    hana::for_each(parts, [&](const auto& each) {
      each.check();
      check_equal("zip was given lengths of {} and {}", size(), each.size());
    });
  }

  template <class Position>
  auto at(const Position& position) const {
    return hana::unpack(parts, [&](const auto&... each) {
      return std::tuple<decltype(each.at(position))...>{each.at(position)...};
    });
  }

  template <class Visit>
  void each_region(const Visit& visit) const {
    hana::for_each(parts, [&](const auto& each) { each.each_region(visit); });
  }
};

}  // namespace ec::detail::mapreduce
