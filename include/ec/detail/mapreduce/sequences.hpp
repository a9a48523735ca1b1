// Sources. Each has a `size()`, and gives its element `at` a position of any domain.
#pragma once

#include <algorithm>
#include <ec/detail/mapreduce/checks.hpp>
#include <ec/detail/mapreduce/hana.hpp>
#include <ec/detail/mapreduce/kernels.hpp>
#include <ec/detail/mapreduce/memory.hpp>
#include <ec/lib/views.hpp>
#include <utility>

namespace ec::detail::mapreduce {

namespace hana = boost::hana;

/// What may be done to the order of a reduction.
enum class freedom : std::uint8_t { none, regroup, reorder };

template <class Self>
struct source : sequence_tag {
  static constexpr bool has_captures = false;
  static constexpr bool is_filtered = false;
  /// It has `columns()`, and its elements come row after row.
  static constexpr bool is_grid = false;
  /// Some of it is made in blocks: see window.hpp. It then has `opened` and `each_producer`; and
  /// otherwise `narrow(first, count)`, which leaves only those elements.
  static constexpr bool has_windows = false;
  static constexpr bool has_scan = false;
  /// It has a scan that must go from first to last.
  static constexpr bool is_serial = false;

  /// Within a body this may differ from lane to lane, and then `size()` is the greatest.
  [[nodiscard]] auto length() const { return self().size(); }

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
    static_assert(!Self::has_scan, "a scan cannot be within a body");
    self().check();
    if constexpr (!in_lanes<Index>) {
      // A branch that is never taken costs less than clamping.
      auto inside = static_cast<std::size_t>(static_cast<plain_t<Index>>(index));
      if (inside >= self().size()) [[unlikely]] {
        if (self().size() == 0) refuse(empty_table);
        inside = index < type{1} ? 0 : self().size() - 1;
      }
      if constexpr (lifted_number<Index>) {
        return self().at(only(inside));
      } else {
        return self().at(inside);
      }
    } else {
      if (self().size() == 0) refuse(empty_table);
      constexpr auto most = static_cast<std::size_t>(std::numeric_limits<type>::max());
      const auto last =
          varying<domain_of<Index>>(static_cast<type>(std::min(self().size() - 1, most)));
      return self().at(choose(last < index, last, choose(index < type{1}, type{0}, index)));
    }
  }

 private:
  static constexpr const char* empty_table = "a body indexes a table that is empty";

  const Self& self() const { return static_cast<const Self&>(*this); }
};

/// What one chunk goes through in place of `from`.
template <class Sequence, class Windows>
auto open(const Sequence& from, [[maybe_unused]] Windows& into) {
  if constexpr (Sequence::has_windows) {
    return from.opened(into);
  } else {
    return from;
  }
}

/// Calls `visit` with each scan and each stencil, after those that it reads.
template <class Sequence, class Visit>
auto for_producers([[maybe_unused]] const Sequence& from, [[maybe_unused]] const Visit& visit) {
  if constexpr (Sequence::has_windows) from.each_producer(visit);
}

template <class T>
struct elements : source<elements<T>> {
  std::span<const T> values;

  [[nodiscard]] std::size_t size() const { return values.size(); }
  void narrow(std::size_t first, std::size_t count) { values = values.subspan(first, count); }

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
  void narrow(std::size_t skipped, std::size_t left) {
    first = index_at(skipped, first), count = left;
  }

  template <class Position>
  auto at(const Position& position) const {
    return index_at(position, first);
  }
};

/// Indices whose bounds differ from lane to lane, or are known only in a kernel.
template <class T, class Domain>
struct ragged_range : source<ragged_range<T, Domain>> {
  static constexpr bool is_filtered = true;

  lifted<T, Domain> first;
  lifted<std::make_unsigned_t<T>, Domain> count;

  [[nodiscard]] auto length() const { return count; }
  [[nodiscard]] std::size_t size() const {
    if constexpr (std::same_as<Domain, symbols>) {
      return 0;
    } else {
      return std::ranges::max(Domain::spill(count.held).lanes);
    }
  }

  template <class Position>
  auto pull(const Position& at) const {
    const auto turn = cast_to<std::make_unsigned_t<T>>(at);
    if constexpr (std::same_as<Domain, symbols>) {
      return std::pair(cast_to<T>(first + turn), literal(true));
    } else {
      return std::pair(cast_to<T>(first + turn), turn < count);
    }
  }

  template <class Position, class Take>
  auto push(const Position& at, const Take& take) const {
    const auto [index, is_within] = pull(at);
    take(index, is_within);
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
  void narrow(std::size_t first, std::size_t count) {
    matrix = matrix.part(first, 0, count, matrix.columns);
  }

  template <number Position>
  auto at(const Position& i) const {
    const auto start = cast_to<std::size_t>(i) * varying<domain_of<Position>>(matrix.stride);
    return row<T, std::remove_const_t<decltype(start)>>{
        {}, extent_of(matrix), start, matrix.columns};
  }

  template <class Domain>
  auto at(const stretch<Domain>& position) const {
    T* const copy = reinterpret_cast<T*>(std::exchange(*position.spare, *position.spare + room()));
    transpose(Domain::level, {sizeof(T), matrix.row(position.first), matrix.stride, pack_size,
                              matrix.columns, copy, pack_size});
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
  static constexpr bool is_grid = (Parts::is_grid || ...);
  static constexpr bool has_windows = (Parts::has_windows || ...);
  static constexpr bool has_scan = (Parts::has_scan || ...);
  static constexpr bool is_serial = (Parts::is_serial || ...);

  hana::tuple<Parts...> parts;

  [[nodiscard]] std::size_t size() const { return hana::at_c<0>(parts).size(); }

  [[nodiscard]] std::size_t room() const {
    return hana::unpack(parts, [](const auto&... each) { return (each.room() + ...); });
  }

  void check() const {
    hana::for_each(parts, [&](const auto& each) {
      each.check();
      check_equal("zip was given lengths of {} and {}", size(), each.size());
      if constexpr (std::remove_cvref_t<decltype(each)>::is_grid)
        check_equal("zip was given rows of {} and {} cells", columns(), each.columns());
    });
  }

  [[nodiscard]] std::size_t columns() const {
    std::size_t found = 0;
    hana::for_each(parts, [&]<class Part>(const Part& each) {
      if constexpr (Part::is_grid) found = each.columns();
    });
    return found;
  }

  void narrow(std::size_t first, std::size_t count) {
    hana::for_each(parts, [&](auto& each) { each.narrow(first, count); });
  }

  template <class Windows>
  auto opened(Windows& into) const {
    return hana::unpack(parts, [&](const auto&... each) {
      return zipped<decltype(open(each, into))...>{{}, hana::make_tuple(open(each, into)...)};
    });
  }

  template <class Visit>
  auto each_producer(const Visit& visit) const {
    hana::for_each(parts, [&](const auto& each) { for_producers(each, visit); });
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
