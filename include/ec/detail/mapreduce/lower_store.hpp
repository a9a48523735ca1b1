// `store`, on the CPU and as a graph. After a filter the kept elements close up, so several chunks
// or work items must first count theirs, in a pass that stores nothing.
#pragma once

#include <ec/detail/mapreduce/cells.hpp>
#include <ec/detail/mapreduce/scan.hpp>
#include <numeric>
#include <utility>

namespace ec::detail::mapreduce {

template <class Description, class... Destinations>
class store_lowering {
  using from_type = decltype(Description::elements);
  static constexpr std::size_t outputs = sizeof...(Destinations);
  static constexpr bool closes_up = from_type::is_filtered;

 public:
  explicit store_lowering(const Description& whole)
      : whole_(whole), size_(whole.elements.size()), stored_(size_) {
    for_indices<outputs>([&](auto d) {
      const auto out = as_matrix(std::get<d>(whole.into.destinations));
      check_stride(out);
      if constexpr (takes_cells<d>) {
        static_assert(!closes_up, "after a filter, store to a span");
        check_equal("store has rows of {} cells, but a destination of {}", whole.elements.columns(),
                    out.columns);
      }
      check_equal("store has {} elements, but a destination of {}", size_,
                  out.rows * (takes_cells<d> ? out.columns : 1));
      const region written =
          takes_rows<d> ? region{std::as_bytes(extent_of(out)), 0} : region_of_cells(out);
      whole.elements.each_region(
          [&](const region& read) { in_place_ = is_in_place(read, written) || in_place_; });
    });
  }

  [[gnu::noinline]] void compute(const host& where) {
    // Closing up in place would write over what an earlier chunk has yet to read.
    const std::size_t chunks = closes_up && in_place_ ? 1 : where.chunks(division::of(whole_));
    prepare(whole_, where, chunks);
    if constexpr (is_direct()) {
      where.each_chunk(division::of(whole_), chunks,
                       [&](std::size_t, std::size_t begin, std::size_t end) {
                         produce(where.uses, begin, end);
                       });
    } else {
      bool counting = closes_up && chunks > 1;
      counts_.assign(counting ? chunks : 0, 0);
      const auto loop = [&]<class Domain>(Domain, const auto& from, std::size_t chunk,
                                          std::size_t begin, std::size_t end) {
        const std::size_t first = counts_.empty() ? 0 : counts_[chunk];
        const std::size_t next = write<Domain>(from, begin, end, first, counting);
        if (counting) counts_[chunk] = next;
        if (closes_up && end == size_) stored_ = next;
      };
      if (closes_up && counting) {
        run_chunks(whole_, where, chunks, loop);
        std::exclusive_scan(counts_.begin(), counts_.end(), counts_.begin(), std::size_t{0});
        counting = false;
      }
      run_chunks(whole_, where, chunks, loop);
    }
  }

  auto record() {
    if constexpr (closes_up) {
      const work_items items(size_, 1 << 10, freedom::regroup, 2);
      counts_.resize(items.count);
      const device_array counts(counts_.data(), items.count, traffic::inout);
      const auto counting = symbol<unsigned>::of(recorder::current().pass()) == literal(0U);
      auto next = literal(std::size_t{0});
      record_loop({choose(counting, next, items.own)}, next,
                  [&](const auto& item) { next += counts[item]; });
      record_loop(items.positions, next, [&](const auto& at) {
        whole_.elements.push(at, [&](const auto& element, const auto& kept) {
          record_stores(next, element, kept_if(kept, !counting));
          next += kept_if(kept, literal(true));
        });
      });
      counts.store(items.own, next, counting);
    } else {
      std::tuple<> nothing;
      record_loop(
          work_items(size_, 1 << 20, freedom::reorder).positions, nothing,
          [&](const auto& at) { record_stores(at, whole_.elements.at(at), literal(true)); });
    }
  }

  void gather() {
    if (closes_up) stored_ = std::accumulate(counts_.begin(), counts_.end(), std::size_t{0});
  }

  void absorb(const store_lowering& later, std::size_t /*first*/) { stored_ += later.stored_; }
  [[nodiscard]] std::size_t finish() const { return stored_; }

 private:
  template <std::size_t D>
  using destination = std::tuple_element_t<D, std::tuple<Destinations...>>;
  template <std::size_t D>
  static constexpr bool takes_cells = is_matrix<destination<D>> && from_type::is_grid;
  template <std::size_t D>
  static constexpr bool takes_rows = is_matrix<destination<D>> && !from_type::is_grid;
  using first_cell = typename destination<0>::value_type;

  /// The last stage is a scan or a stencil, and needs no window but the destination.
  static consteval bool is_direct() {
    if constexpr (!closes_up && outputs == 1 && !takes_rows<0> &&
                  requires { typename from_type::result; }) {
      return std::same_as<typename from_type::result, first_cell> || is_narrowed_sum();
    }
    return false;
  }

  static consteval bool is_narrowed_sum() {
    if constexpr (is_scan<from_type>) {
      return from_type::adds && std::integral<typename from_type::result> &&
             std::integral<first_cell> && sizeof(first_cell) >= 4;
    }
    return false;
  }

  void produce(cpu_level uses, std::size_t begin, std::size_t end) const {
    window_list windows{uses, end};
    window* from = nullptr;
    if constexpr (is_narrowed_sum()) {
      from = whole_.elements.template opened<first_cell>(windows).of;
    } else {
      from = whole_.elements.opened(windows).of;
    }
    const auto out = as_matrix(std::get<0>(whole_.into.destinations));
    while (begin < end) {
      const std::size_t stop = out.stride == out.columns
                                   ? end
                                   : std::min(end, ((begin / out.columns) + 1) * out.columns);
      from->fill(begin, stop, out.data + place_of_cell(out, begin));
      begin = stop;
    }
  }

  /// Kept elements go to `next` and on, and it returns the place after the last.
  template <class Domain, class From>
  std::size_t write(const From& from, std::size_t begin, std::size_t end, std::size_t next,
                    bool counting) const {
    const auto destinations = whole_.into.destinations;
    const auto visit = [&](const auto& at, const auto& element, const auto& kept) {
      const survivors each_one(at, kept);
      const std::size_t first = std::exchange(next, next + each_one.count());
      if (closes_up && counting) return;
      // Before any store, so that an error leaves all the destinations as they were.
      for_indices<outputs>([&](auto d) {
        const auto& value = part_for<d, outputs, 0>(element);
        if constexpr (takes_rows<d>) check_row(value, std::get<d>(destinations).columns);
      });
      for_indices<outputs>([&](auto d) {
        const auto& value = part_for<d, outputs, 0>(element);
        if constexpr (takes_rows<d>) {
          put_rows(std::get<d>(destinations), value, each_one, first);
        } else {
          put(std::get<d>(destinations), value, each_one, first);
        }
      });
    };
    walk<Domain>(from, begin, end, visit);
    return next;
  }

  /// Whether numbers can go to such cells a whole pack at a time.
  template <class Position, class Kept, class Cell>
  static constexpr bool goes_whole = is_pack_domain<domain_at<Position>> && always<Kept> &&
                                     number<Cell> && !std::same_as<Cell, bool>;

  /// `first` is the place of the first of them, if they close up.
  template <class Destination, class Value, class Position, class Kept>
  static void put(const Destination& into, const Value& value,
                  const survivors<Position, Kept>& each_one, std::size_t first) {
    const auto place = [&](std::size_t index) {
      if constexpr (is_matrix<Destination>) return into.data + place_of_cell(into, index);
      if constexpr (!is_matrix<Destination>) return into.data() + index;
    };
    constexpr bool is_whole = goes_whole<Position, Kept, typename Destination::value_type>;
    if constexpr (is_whole) {
      const std::size_t index = closes_up ? first : each_one.position().first;
      if (!is_matrix<Destination> || place(index + pack_size - 1) == place(index) + pack_size - 1)
        return put_all<domain_at<Position>>(value, place(index));
    }
    if constexpr (!is_whole || is_matrix<Destination>) {
      each_one.each(
          [&](std::size_t index, std::size_t earlier, const auto& own) {
            assign(*place(closes_up ? first + earlier : index), own);
          },
          value);
    }
  }

  template <class Cell, class Row, class Position, class Kept>
  static void put_rows(lib::matrix_view<Cell> out, const Row& values,
                       const survivors<Position, Kept>& each_one, std::size_t first) {
    if constexpr (goes_whole<Position, Kept, Cell>) {
      using domain = domain_at<Position>;
      constexpr std::size_t most = 64;
      alignas(64) Cell by_columns[most * pack_size];
      Cell* const rows = out.row(closes_up ? first : each_one.position().first);
      for (std::size_t left = 0; left < out.columns; left += most) {
        const std::size_t count = std::min(most, out.columns - left);
        for (std::size_t j = 0; j < count; ++j)
          put_all<domain>(values.at(only(left + j)), by_columns + (j * pack_size));
        transpose(domain::level,
                  {sizeof(Cell), by_columns, pack_size, count, pack_size, rows + left, out.stride});
      }
    } else {
      for (std::size_t j = 0; j < out.columns; ++j) {
        each_one.each(
            [&](std::size_t index, std::size_t earlier, const auto& own) {
              assign(out(closes_up ? first + earlier : index, j), own);
            },
            values.at(only(j)));
      }
    }
  }

  template <class Element>
  auto record_stores(const symbol<std::size_t>& place, const Element& element,
                     const symbol<bool>& kept) const {
    for_indices<outputs>([&](auto d) {
      const auto out = as_matrix(std::get<d>(whole_.into.destinations));
      const bool writes_all = !closes_up && !in_place_ && out.stride == out.columns;
      const device_array cells(out.data, extent_of(out).size(),
                               writes_all ? traffic::out : traffic::inout);
      const auto& value = part_for<d, outputs, 0>(element);
      if constexpr (takes_rows<d>) {
        check_row(value, out.columns);
        std::tuple<> nothing;
        record_loop({parameter(out.columns)}, nothing, [&](const auto& j) {
          cells.store((place * parameter(out.stride)) + j, value.at(j), kept);
        });
      } else {
        cells.store(place_of_cell(out, place), value, kept);
      }
    });
  }

  const Description& whole_;
  std::size_t size_;
  std::size_t stored_;
  bool in_place_ = false;
  std::vector<std::size_t> counts_;
};

}  // namespace ec::detail::mapreduce
