// A stage whose body reads the neighbours of each element.
#pragma once

#include <ec/detail/mapreduce/stencil_lines.hpp>

namespace ec::detail::mapreduce {

/// With a constant, that goes to every field.
template <border_kind Kind, class Value = int>
struct border {
  static constexpr border_kind kind = Kind;
  Value value{};
};

template <class Offset>
std::ptrdiff_t within_radius(const Offset& given, std::size_t radius) {
  static_assert(std::integral<plain_t<Offset>>, "an offset is an integer");
  const auto by = static_cast<std::ptrdiff_t>(static_cast<plain_t<Offset>>(given));
  if (static_cast<std::size_t>(by) + radius > 2 * radius) [[unlikely]]
    beyond_radius(by, radius);
  return by;
}

/// What a body is given. `Self::read(rows, columns)` is the element that far away.
template <class Self, bool IsGrid>
struct neighbourhood {
  template <number... Offsets>
  auto operator()(Offsets... by) const {
    static_assert(
        sizeof...(by) == (IsGrid ? 2 : 1),
        "a stencil on cells takes two offsets, of the row and the column; any other, one");
    if constexpr (IsGrid) {
      return static_cast<const Self&>(*this).read(by...);
    } else {
      return static_cast<const Self&>(*this).read(0, by...);
    }
  }
};

/// On the CPU, at the top of a description.
template <class T, bool IsGrid, class Domain>
struct neighbours_in_lines : neighbourhood<neighbours_in_lines<T, IsGrid, Domain>, IsGrid> {
  const std::byte* const* lines;
  /// The middle three of those, which no store can change, and so stay in registers.
  std::array<const std::byte*, 3> nearest;
  std::size_t column;
  std::size_t radius;

  template <class Down, class Across>
  auto read(const Down& down, const Across& across) const {
    const std::ptrdiff_t row = within_radius(down, radius);
    const std::byte* line = row == 0    ? nearest[1]
                            : row == -1 ? nearest[0]
                            : row == 1  ? nearest[2]
                                        : lines[row];
    const T* cell = reinterpret_cast<const T*>(line) + column + within_radius(across, radius);
    if constexpr (is_pack_domain<Domain>) {
      return load(std::span(cell, pack_size), stretch<Domain>{0, nullptr});
    } else {
      return load(std::span(cell, 1), only(0));
    }
  }
};

/// In a kernel, or within a body: each neighbour is computed where it is wanted.
template <class Stencil, class Index>
struct neighbours_by_index : neighbourhood<neighbours_by_index<Stencil, Index>, Stencil::is_grid> {
  const Stencil& of;
  /// Signed.
  Index row;
  Index column;

  template <class Down, class Across>
  auto read(const Down& down, const Across& across) const {
    using domain = domain_of<Index, Down, Across>;
    const auto overhead = [] {
      if constexpr (std::same_as<domain, symbols>) recorder::current().toggle_overhead();
    };
    const auto rows = size_in<domain>(of.rows());
    const auto columns = size_in<domain>(of.columns());
    overhead();
    const auto i = row + offset<domain>(down);
    const auto j = column + offset<domain>(across);
    const auto inner_i = inside(i, rows);
    const auto inner_j = inside(j, columns);
    const auto place =
        cast_to<std::size_t>(Stencil::is_grid ? (inner_i * columns) + inner_j : inner_j);
    const auto is_inside = i == inner_i && j == inner_j;
    overhead();
    const auto value = of.from.at(place);
    if constexpr (Stencil::edge_kind == border_kind::constant) {
      return map_leaves(
          [&](const auto& own, const auto& outside) { return choose(is_inside, own, outside); },
          value, of.constant);
    } else {
      return value;
    }
  }

 private:
  template <class Domain>
  static auto size_in(std::size_t size) {
    return varying<Domain>(static_cast<std::ptrdiff_t>(size));
  }

  template <class Domain, class Offset>
  auto offset(const Offset& given) const {
    if constexpr (in_lanes<Offset>) {
      return cast_to<std::ptrdiff_t>(given);
    } else if constexpr (std::same_as<Domain, symbols>) {
      return literal(within_radius(given, of.radius));
    } else {
      return within_radius(given, of.radius);
    }
  }

  template <class Place, class Size>
  static auto inside(const Place& at, const Size& size) {
    const auto zero = size - size;
    if constexpr (Stencil::edge_kind == border_kind::wrap) {
      const auto rest = at % size;
      return choose(rest < zero, rest + size, rest);
    } else {
      return choose(at < zero, zero, choose(at < size, at, size - 1));
    }
  }
};

template <class Stencil>
class window_of_stencil final : public stencil_window {
  using input = typename Stencil::input;
  using result = typename Stencil::result;

 public:
  window_of_stencil(const Stencil* of, cpu_level uses, std::size_t limit)
      : stencil_window(of->shape(), of->in_memory(), sizeof(result), uses, limit),
        of_(*of),
        upstream_{uses, of->size()},
        from_(open(of->from, upstream_)) {}

 private:
  void read(std::size_t begin, std::size_t end, void* out) override {
    if constexpr (!Stencil::reads_memory)
      write_out(from_, uses_, begin, end, static_cast<input*>(out));
  }

  void compute(const std::byte* const* lines, std::size_t count, void* out) override {
    host::enter(uses_, [&]<class Domain>(Domain) {
      constexpr std::size_t step = is_pack_domain<Domain> ? pack_size : 1;
      // As in `walk`.
      constexpr bool is_light =
          std::is_trivially_copyable_v<decltype(of_.body)> && sizeof of_.body <= 256;
      const std::conditional_t<is_light, decltype(of_.body), const decltype(of_.body)&> body =
          of_.body;
      neighbours_in_lines<input, Stencil::is_grid, Domain> around{{}, lines, {}, 0, of_.radius};
      for_indices<3>(
          [&](auto i) { around.nearest[i] = lines[static_cast<std::ptrdiff_t>(i()) - 1]; });
      auto* const to = static_cast<result*>(out);
      // The first pack and the last overlap their neighbours, so that the others are stored
      // aligned.
      const std::size_t last = count - step;
      const std::size_t aligned =
          std::min(-reinterpret_cast<std::uintptr_t>(out) / sizeof(result) % step, last);
      for (std::size_t first = 0, end = aligned != 0 ? 1 : last + 1;;) {
        for (around.column = first; around.column < end; around.column += step)
          put_all<Domain>(body(around), to + around.column);
        if (around.column >= last + step) break;
        first = end == 1 ? std::min(around.column, aligned != 0 ? aligned : last) : last;
        end = last + 1;
      }
    });
  }

  const Stencil& of_;
  window_list upstream_;
  decltype(open(std::declval<const Stencil&>().from, upstream_)) from_;
};

template <class From, border_kind Edge, class Body>
struct stencilled : source<stencilled<From, Edge, Body>> {
  static_assert(!From::is_filtered, "a stencil needs an element at each position; filter after it");
  static_assert(!sequence<element_of<From>>,
                "a stencil takes numbers; for a matrix, use ec::mr::cells");

  using input = stored<element_of<From>>;
  using result =
      stored<std::invoke_result_t<const Body&, neighbours_in_lines<input, From::is_grid, scalars>>>;

  static constexpr border_kind edge_kind = Edge;
  static constexpr bool has_captures =
      From::has_captures || !std::is_empty_v<Body> || Edge == border_kind::constant;
  static constexpr bool is_grid = From::is_grid;
  static constexpr bool has_windows = true;
  static constexpr bool has_scan = From::has_scan;
  static constexpr bool is_serial = From::is_serial;
  static constexpr bool reads_memory =
      std::same_as<From, elements<input>> || std::same_as<From, matrix_cells<input>>;

  From from;
  std::size_t radius;
  input constant;
  Body body;
  /// See `stencil_shape`.
  mutable const void* halo = nullptr;

  [[nodiscard]] std::size_t size() const { return from.size(); }
  [[nodiscard]] std::size_t room() const { return from.room(); }
  [[nodiscard]] std::size_t rows() const {
    return is_grid ? size() / std::max<std::size_t>(columns(), 1) : 1;
  }
  [[nodiscard]] std::size_t columns() const {
    if constexpr (is_grid) return from.columns();
    return size();
  }
  void check() const {
    from.check();
    check_radius(radius);
  }

  template <number Position>
  auto at(const Position& position) const {
    using domain = std::conditional_t<lifted_number<Position>, domain_of<Position>, singles>;
    const auto index = to<std::ptrdiff_t, domain>(position);
    const auto width = varying<domain>(static_cast<std::ptrdiff_t>(columns()));
    const auto row = is_grid ? index / width : index - index;
    return body(neighbours_by_index<stencilled, std::remove_const_t<decltype(row)>>{
        {}, *this, row, index - (row * width)});
  }

  window_view<result> opened(window_list& into) const {
    return {{}, &into.add<window_of_stencil<stencilled>>(this), size()};
  }

  [[nodiscard]] stencil_shape shape() const {
    return {rows(), columns(), is_grid, radius, sizeof(input), Edge, &constant, halo};
  }

  [[nodiscard]] lib::matrix_view<const std::byte> in_memory() const {
    if constexpr (!reads_memory) {
      return {};
    } else if constexpr (is_grid) {
      return as_bytes(from.matrix);
    } else {
      return as_bytes(lib::matrix_view<const input>{from.values.data(), 1, size()});
    }
  }

  /// It reads some elements twice.
  void prepare(const host& where, bool /*any_order*/, bool is_deterministic) const {
    mapreduce::prepare(from, where, true, is_deterministic);
  }

  template <class Visit>
  auto each_producer(const Visit& visit) const {
    for_producers(from, visit);
    visit(*this);
  }

  /// None may be a destination too.
  template <class Visit>
  void each_region(const Visit& visit) const {
    from.each_region([&](const region& each) { visit(region{each.bytes, 0}); });
  }
};

template <class Border, class Body>
struct stencil_stage {
  static constexpr bool is_producer = true;

  std::size_t radius;
  Border edge;
  Body body;

  template <class From>
  auto after(const From& from) const {
    stencilled<From, Border::kind, Body> made{{}, from, radius, {}, body};
    if constexpr (number<decltype(edge.value)>) {
      each_leaf([&](auto& each) { assign(each, edge.value); }, made.constant);
    } else {
      assign(made.constant, edge.value);
    }
    return made;
  }
};

}  // namespace ec::detail::mapreduce
