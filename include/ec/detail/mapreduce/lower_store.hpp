// `store`, on the CPU and as a graph. After a filter the kept elements close up, so several chunks
// or work items must first count theirs, in a pass that stores nothing.
#pragma once

#include <ec/detail/mapreduce/host.hpp>
#include <ec/detail/mapreduce/work_items.hpp>
#include <numeric>
#include <utility>

namespace ec::detail::mapreduce {

template <class Description, class... Destinations>
class store_lowering {
  static constexpr std::size_t outputs = sizeof...(Destinations);
  static constexpr bool closes_up = decltype(Description::elements)::is_filtered;

 public:
  explicit store_lowering(const Description& whole) : whole_(whole), size_(whole.elements.size()) {
    for_indices<outputs>([&](auto d) {
      const auto out = as_matrix(std::get<d>(whole.into.destinations));
      check_stride(out);
      check_equal("store has {} elements, but a destination of {}", size_, out.rows);
      const region written{std::as_bytes(extent_of(out)), takes_rows<d> ? 0 : sizeof *out.data};
      whole.elements.each_region(
          [&](const region& read) { in_place_ = is_in_place(read, written) || in_place_; });
    });
  }

  std::size_t run(const host& where) {
    // Closing up in place would write over what an earlier chunk has yet to read.
    const std::size_t chunks = closes_up && in_place_ ? 1 : where.chunks(whole_);
    bool counting = closes_up && chunks > 1;
    if (counting) counts_.resize(chunks);
    std::size_t stored = size_;
    const auto loop = [&]<class Domain>(Domain, std::size_t chunk, std::size_t begin,
                                        std::size_t end) {
      const std::size_t first = counts_.empty() ? 0 : counts_[chunk];
      const std::size_t next = write<Domain>(begin, end, first, counting);
      if (counting) counts_[chunk] = next;
      if (closes_up && end == size_) stored = next;
    };
    if (counting) {
      where.each_chunk(size_, chunks, loop);
      std::exclusive_scan(counts_.begin(), counts_.end(), counts_.begin(), std::size_t{0});
      counting = false;
    }
    where.each_chunk(size_, chunks, loop);
    return stored;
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

  [[nodiscard]] std::size_t collect() const {
    return closes_up ? std::accumulate(counts_.begin(), counts_.end(), std::size_t{0}) : size_;
  }

 private:
  template <std::size_t D>
  static constexpr bool takes_rows =
      is_matrix<std::tuple_element_t<D, std::tuple<Destinations...>>>;

  /// Kept elements go to `next` and on, and it returns the place after the last.
  template <class Domain>
  std::size_t write(std::size_t begin, std::size_t end, std::size_t next, bool counting) const {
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
        put(std::get<d>(destinations), part_for<d, outputs, 0>(element), each_one, first);
      });
    };
    walk<Domain>(whole_.elements, begin, end, visit);
    return next;
  }

  /// `first` is the place of the first of them, if they close up.
  template <class Destination, class Value, class Position, class Kept>
  static void put(const Destination& into, const Value& value,
                  const survivors<Position, Kept>& each_one, std::size_t first) {
    using domain = domain_at<Position>;
    using cell = typename Destination::value_type;
    const auto out = as_matrix(into);
    const auto put_in = [&](std::size_t column, const auto& made) {
      const auto put_one = [&](std::size_t index, std::size_t earlier, const auto& own) {
        assign(out(closes_up ? first + earlier : index, column), own);
      };
      each_one.each(put_one, made);
    };
    if constexpr (is_matrix<Destination>) {
      for (std::size_t j = 0; j < out.columns; ++j) put_in(j, value.at(only(j)));
    } else if constexpr (is_pack_domain<domain> && always<Kept> && number<cell> &&
                         !std::same_as<cell, bool>) {
      domain::store(to<cell, domain>(value).held,
                    out.data + (closes_up ? first : each_one.position().first));
    } else {
      put_in(0, value);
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
        cells.store(place, value, kept);
      }
    });
  }

  const Description& whole_;
  std::size_t size_;
  bool in_place_ = false;
  std::vector<std::size_t> counts_;
};

}  // namespace ec::detail::mapreduce
