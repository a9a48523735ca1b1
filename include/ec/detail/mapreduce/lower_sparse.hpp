// `reduce_by_key` into a map. Each chunk has a map of its own, of the destination's kind. A device
// runs the stages, and the host takes in the keys and values that it gives.
#pragma once

#include <ec/detail/mapreduce/window.hpp>
#include <ec/detail/mapreduce/work_items.hpp>

namespace ec::detail::mapreduce {

template <class Map>
concept keyed_map =
    requires(Map& map, const typename Map::key_type& key, typename Map::mapped_type value) {
      map.try_emplace(key, value).first->second;
    };

template <class Map, class Cell>
struct with_cells {
  using type = Map;
};

template <template <class...> class Kind, class Key, class Value, class... Rest, class Cell>
  requires(!std::same_as<Value, Cell> && std::floating_point<Value> && number<Key>)
struct with_cells<Kind<Key, Value, Rest...>, Cell> {
  using type = Kind<Key, Cell>;
};

template <class Description, class Map>
class sparse_lowering {
  using reducer = decltype(Description::into.reducer);
  using key = typename Map::key_type;
  using value = typename Map::mapped_type;

 public:
  using table = typename with_cells<Map, decltype(cell_for<reducer>(value{}))>::type;
  using cell = typename table::mapped_type;

  explicit sparse_lowering(const Description& whole)
      : whole_(whole), reducer_(whole.into.reducer), totals_(empty_table()) {
    assign(identity_, reducer_.template identity<cell, std::size_t>());
  }

  [[gnu::noinline]] void compute(const host& where) {
    // Each map may have nearly every key, so there are as few as can be.
    const std::size_t chunks =
        std::min(where.chunks(division::of(whole_)),
                 whole_.is_deterministic || where.ctx == nullptr ? 8 : where.ctx->cores());
    std::vector<table> later(chunks - 1, empty_table());
    prepare(whole_, where, chunks);
    run_chunks(
        whole_, where, chunks,
        [&]<class Domain>(Domain, const auto& from, std::size_t chunk, std::size_t begin,
                          std::size_t end) {
          // A batch at a time, so that the map's code is compiled once, and its cache misses
          // overlap.
          std::vector<entry> batch(std::min<std::size_t>(end - begin, 256) + pack_size);
          entry* next = batch.data();
          const auto note = [&](std::size_t, std::size_t, const auto& its_key, const auto& made) {
            assign(next->its_key, its_key);
            assign(next++->operand, made);
          };
          table& into = chunk == 0 ? totals_ : later[chunk - 1];
          walk<Domain>(
              from, begin, end, [&](const auto& at, const auto& element, const auto& kept) {
                survivors(at, kept).each(note, part_for<0, 2, 0>(element), operand_of(element, at));
                if (next + pack_size > batch.data() + batch.size())
                  take_in(into, batch.data(), std::exchange(next, batch.data()));
              });
          take_in(into, batch.data(), next);
        });
    for (const table& each : later) absorb(each, 0);
  }

  auto record() {
    const std::size_t size = whole_.elements.size();
    const work_items items(size, 1 << 20, freedom::reorder);
    given_ = std::make_unique_for_overwrite<entry[]>(size);
    are_kept_ = std::make_unique_for_overwrite<bool[]>(size);
    std::tuple<> nothing;
    record_loop(items.positions, nothing, [&](const auto& at) {
      whole_.elements.push(at, [&](const auto& element, const auto& kept) {
        device_array(given_.get(), size, traffic::out)
            .store(at, std::tuple(part_for<0, 2, 0>(element), operand_of(element, at)),
                   literal(true));
        device_array(are_kept_.get(), size, traffic::out)
            .store(at, kept_if(kept, literal(true)), literal(true));
      });
    });
  }

  void gather() {
    entry* next = given_.get();
    for (std::size_t i = 0; i < whole_.elements.size(); ++i) {
      if (are_kept_[i]) *next++ = given_[i];
    }
    take_in(totals_, given_.get(), next);
    given_.reset();
  }

  void absorb(const sparse_lowering& later, std::size_t first) { absorb(later.totals_, first); }

  template <class Pairs>
  void absorb(const Pairs& later, std::size_t first) {
    for (const auto& [its_key, total] : later)
      absorb_into(reducer_, totals_.try_emplace(its_key, identity_).first->second, total, first);
  }

  [[nodiscard]] table& totals() { return totals_; }

  void finish() {
    Map& out = *whole_.into.destination;
    if constexpr (std::same_as<table, Map>) {
      out = std::move(totals_);
    } else {
      out.clear();
      for (const auto& [its_key, total] : totals_) assign(out[its_key], total);
    }
  }

 private:
  template <class Element, class Position>
  auto operand_of(const Element& element, const Position& at) const {
    return reducer_.operand(part_for<0, 1, 1>(element), at, std::size_t{});
  }

  using plain_operand = stored<decltype(std::declval<const reducer&>().operand(
      part_for<0, 1, 1>(std::declval<element_of<decltype(Description::elements)>>()), std::size_t{},
      std::size_t{}))>;

  struct entry {
    key its_key;
    plain_operand operand;
  };

  /// It orders or hashes as the destination does.
  [[nodiscard]] table empty_table() const {
    const Map& out = *whole_.into.destination;
    if constexpr (std::same_as<table, Map> && requires { out.key_comp(); }) {
      return table(out.key_comp());
    } else if constexpr (std::same_as<table, Map> &&
                         requires { table(0, out.hash_function(), out.key_eq()); }) {
      return table(0, out.hash_function(), out.key_eq());
    } else {
      return {};
    }
  }

  [[gnu::noinline]] void take_in(table& into, const entry* first, const entry* end) const {
    for (; first != end; ++first)
      accumulate(reducer_, into.try_emplace(first->its_key, identity_).first->second,
                 first->operand);
  }

  const Description& whole_;
  const reducer& reducer_;
  cell identity_{};
  table totals_;
  std::unique_ptr<entry[]> given_;
  std::unique_ptr<bool[]> are_kept_;
};

}  // namespace ec::detail::mapreduce
