// `reduce_by_key`, on the CPU and as a graph. Each chunk or work item has tables of its own, so the
// destinations change only once every key has been found in range.
#pragma once

#include <ec/detail/mapreduce/window.hpp>
#include <ec/detail/mapreduce/work_items.hpp>
#include <stdexcept>

namespace ec::detail::mapreduce {

template <class Description, class... Destinations>
class keyed_lowering {
  static constexpr std::size_t outputs = sizeof...(Destinations);
  using reducer = decltype(Description::into.reducer);

  static constexpr bool in_parts = (rounds<reducer, typename Destinations::value_type> || ...);

  /// For one destination, a table for each chunk, and after those for the block that each is in.
  template <class T>
  struct tables {
    std::size_t columns = 0;
    /// Two cache lines more than they need, so that no two threads share one.
    std::size_t pitch = 0;
    std::unique_ptr<T[]> cells{};

    [[nodiscard]] T* of(std::size_t chunk) const { return &cells[chunk * pitch]; }
  };

 public:
  explicit keyed_lowering(const Description& whole)
      : whole_(whole), reducer_(whole.into.reducer), keys_(as_matrix(destination<0>()).rows) {
    for_indices<outputs>([&](auto d) {
      const auto out = as_matrix(destination<d>());
      check_stride(out);
      check_equal("reduce_by_key was given destinations with {} and {} keys", keys_, out.rows);
      std::get<d>(tables_).columns = out.columns;
      cells_ += keys_ * out.columns;
    });
  }

  /// If it `continues`, which takes one chunk, it starts from what the destinations hold.
  [[gnu::noinline]] void compute(const host& where, bool continues = false) {
    continues_ = continues;
    const std::size_t chunks = where.chunks(division::of(whole_), cells_);
    allocate(chunks, whole_.elements.size() > longest_block() ? 2 * chunks : chunks);
    prepare(whole_, where, chunks);
    const auto loop = [&]<class Domain>(Domain, const auto& from, std::size_t chunk,
                                        std::size_t begin, std::size_t end) {
      reduce<Domain>(from, chunk, begin, end);
    };
    try {
      run_chunks(whole_, where, chunks_, loop);
    } catch (const std::out_of_range&) {
      // One thread finds the first bad key.
      if (where.ctx != nullptr) return compute({where.uses, nullptr}, continues);
      throw;
    }
    merge();
  }

  auto record() {
    const work_items items(whole_.elements.size(), (1 << 20) / (cells_ + 256), reducer::order);
    allocate(items.count, items.count);
    recorder::current().toggle_overhead();
    for_indices<outputs>([&](auto d) {
      const auto& own = std::get<d>(tables_);
      std::tuple<> nothing;
      record_loop({parameter(own.pitch)}, nothing, [&](const auto& i) {
        device_array(own.of(0), chunks_ * own.pitch, traffic::out)
            .store((items.own * parameter(own.pitch)) + i, lift<symbols>(identity<d>()),
                   literal(true));
      });
    });
    recorder::current().toggle_overhead();
    strays_.assign(items.count, 0);
    auto has_stray = literal(false);
    record_loop(items.positions, has_stray, [&](const auto& at) {
      whole_.elements.push(at, [&](const auto& element, const auto& kept) {
        const auto key = to<std::size_t, symbols>(key_of(element));
        const auto fits = key < parameter(keys_);
        has_stray = has_stray || kept_if(kept, !fits);
        const auto safe = choose(fits, key, literal(std::size_t{0}));
        for_indices<outputs>([&](auto d) {
          record_update<d>(items.own, safe, kept_if(kept, fits), part_for<d, outputs, 1>(element),
                           at);
        });
      });
    });
    device_array(strays_.data(), items.count, traffic::out)
        .store(items.own, has_stray, literal(true));
  }

  void gather() {
    if (std::ranges::count(strays_, 1) == 0) return merge();
    // The host finds the element again, so that the error is the same.
    buffer_notes::bring_all();
    compute({cpu_level::plain, nullptr});
  }

  void absorb(const keyed_lowering& later, std::size_t first) {
    for_indices<outputs>([&](auto d) {
      const auto& own = std::get<d>(tables_);
      for (std::size_t i = 0; i < keys_ * own.columns; ++i)
        absorb_into(reducer_, own.of(0)[i], std::get<d>(later.tables_).of(0)[i], first);
    });
  }

  void finish() const {
    for_indices<outputs>([&](auto d) {
      const auto* total = std::get<d>(tables_).of(0);
      const auto out = as_matrix(destination<d>());
      buffer_notes::bring(std::as_bytes(extent_of(out)),
                          out.stride == out.columns ? access::out : access::inout);
      const std::size_t run = out.stride == out.columns ? keys_ * out.columns : out.columns;
      for (std::size_t i = 0; i < keys_ * out.columns; i += run) {
        auto* const places = out.row(i / run);
        for (std::size_t j = 0; j < run; ++j) assign(places[j], total[i + j]);
      }
    });
  }

 private:
  template <std::size_t D>
  [[nodiscard]] auto destination() const {
    return std::get<D>(whole_.into.destinations);
  }

  template <std::size_t D>
  static constexpr bool takes_rows =
      is_matrix<std::tuple_element_t<D, std::tuple<Destinations...>>>;

  template <class Element>
  static auto key_of(const Element& element) {
    auto key = part_for<0, outputs + 1, 0>(element);
    static_assert(std::integral<plain_t<decltype(key)>>,
                  "a key is an integer; use ec::mr::cast<int>");
    return key;
  }

  /// Long enough that adding its table to the chunk's costs little.
  [[nodiscard]] std::size_t longest_block() const {
    return in_parts ? std::max<std::size_t>(4096, cells_ * pack_size) : mr::none;
  }

  void allocate(std::size_t chunks, std::size_t count) {
    chunks_ = chunks;
    for_indices<outputs>([&](auto d) {
      auto& [columns, pitch, cells] = std::get<d>(tables_);
      using cell = std::remove_reference_t<decltype(cells[0])>;
      pitch = (std::max<std::size_t>(keys_, 1) * columns) + (128 / sizeof(cell)) + 1;
      cells = std::make_unique_for_overwrite<cell[]>(count * pitch);
    });
  }

  template <std::size_t D>
  [[nodiscard]] auto identity() const {
    std::remove_pointer_t<decltype(std::get<D>(tables_).of(0))> cell{};
    assign(cell, reducer_.template identity<decltype(cell), std::size_t>());
    return cell;
  }

  void clear(std::size_t chunk) const {
    for_indices<outputs>([&](auto d) {
      auto* table = std::get<d>(tables_).of(chunk);
      std::fill_n(table, std::get<d>(tables_).pitch, identity<d>());
      if constexpr (reducer::order == freedom::none) {
        const auto out = as_matrix(destination<d>());
        for (std::size_t key = 0; continues_ && key < keys_; ++key)
          std::copy_n(out.row(key), out.columns, table + (key * out.columns));
      }
    });
  }

  template <class Domain, class From>
  void reduce(const From& from, std::size_t chunk, std::size_t begin, std::size_t end) const {
    std::size_t first = begin;
    do {
      const std::size_t last = first + std::min(end - first, longest_block());
      const std::size_t into = first == begin ? chunk : chunks_ + chunk;
      reduce_block<Domain>(from, into, first, last);
      if (in_parts && into != chunk) add_tables(chunk, into);
      first = last;
    } while (in_parts && first < end);
  }

  template <class Domain, class From>
  void reduce_block(const From& from, std::size_t into, std::size_t begin, std::size_t end) const {
    clear(into);
    const reducer own = reducer_;
    const auto table =
        std::apply([&](const auto&... each) { return std::tuple(each.of(into)...); }, tables_);
    const auto checked = [keys = keys_]<class Key>(std::size_t index, std::size_t, Key key) {
      const auto place = static_cast<std::size_t>(key);
      if (place >= keys) [[unlikely]]
        bad_key(index, place, std::is_signed_v<Key>, keys);
    };
    const auto visit = [&](const auto& at, const auto& element, const auto& kept) {
      const survivors each_one(at, kept);
      const auto key = key_of(element);
      // Keys are checked for the first destination, and if that is a span, as they are used.
      if constexpr (takes_rows<0>) each_one.each(checked, key);
      for_indices<outputs>([&](auto d) {
        auto* const cells = std::get<d>(table);
        const auto& value = part_for<d, outputs, 1>(element);
        if constexpr (takes_rows<d>) {
          const std::size_t columns = std::get<d>(tables_).columns;
          check_row(value, columns);
          add_rows(own, each_one, at, cells, cast_to<std::size_t>(key) * columns, value);
        } else {
          const auto add = [&](std::size_t index, std::size_t, auto its_key, const auto& made) {
            if (d == 0) checked(index, 0, its_key);
            accumulate(own, cells[static_cast<std::size_t>(its_key)], made);
          };
          each_one.each(add, key, own.operand(value, at, std::size_t{}));
        }
      });
    };
    walk<Domain>(from, begin, end, visit);
  }

  template <class Survivors, class Position, class Cell, class Start, class Row>
  static void add_rows(const reducer& own, const Survivors& each_one, const Position& at,
                       Cell* table, const Start& start, const Row& values) {
    const std::size_t columns = values.size();
    if constexpr (requires { values.original; }) {
      // Rows that come straight from a matrix are still there, and can be added along their length.
      const auto add = [&](std::size_t index, std::size_t, std::size_t first) {
        const auto* from = values.original.row(index);
        for (std::size_t j = 0; j < columns; ++j)
          accumulate(own, table[first + j], own.operand(from[j], index, std::size_t{}));
      };
      each_one.each(add, start);
    } else {
      for (std::size_t j = 0; j < columns; ++j) {
        const auto add = [&](std::size_t, std::size_t, std::size_t first, const auto& made) {
          accumulate(own, table[first + j], made);
        };
        each_one.each(add, start, own.operand(values.at(only(j)), at, std::size_t{}));
      }
    }
  }

  template <std::size_t D, class Value>
  auto record_update(const symbol<std::size_t>& item, const symbol<std::size_t>& key,
                     const symbol<bool>& counts, const Value& value,
                     const symbol<std::size_t>& at) const {
    const auto& own = std::get<D>(tables_);
    const device_array cells(own.of(0), chunks_ * own.pitch, traffic::out);
    const auto update = [&](const symbol<std::size_t>& offset, const auto& made) {
      // Such an operator only ever sees plain numbers.
      if constexpr (reducer::order != freedom::none) {
        const auto place = (item * parameter(own.pitch)) + offset;
        auto cell = cells[place];
        accumulate(reducer_, cell, reducer_.operand(made, at, std::size_t{}));
        cells.store(place, cell, counts);
      }
    };
    if constexpr (takes_rows<D>) {
      check_row(value, own.columns);
      const auto columns = parameter(own.columns);
      std::tuple<> nothing;
      record_loop({columns}, nothing,
                  [&](const auto& j) { update((key * columns) + j, value.at(j)); });
    } else {
      update(key, value);
    }
  }

  void add_tables(std::size_t into, std::size_t from) const {
    if constexpr (reducer::order != freedom::none) {
      for_indices<outputs>([&](auto d) {
        const auto& own = std::get<d>(tables_);
        auto* const total = own.of(into);
        const auto* const part = own.of(from);
        for (std::size_t i = 0, n = keys_ * own.columns; i < n; ++i)
          accumulate(reducer_, total[i], part[i]);
      });
    }
  }

  void merge() const {
    pairwise(chunks_, [&](std::size_t i, std::size_t j) { add_tables(i, j); });
  }

  const Description& whole_;
  const reducer& reducer_;
  std::size_t keys_;
  std::size_t cells_ = 0;
  std::size_t chunks_ = 0;
  bool continues_ = false;
  std::tuple<tables<decltype(cell_for<reducer>(typename Destinations::value_type{}))>...> tables_;
  std::vector<std::uint8_t> strays_;
};

}  // namespace ec::detail::mapreduce
