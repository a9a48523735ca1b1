// `reduce`, on the CPU and as a graph.
#pragma once

#include <ec/detail/mapreduce/window.hpp>
#include <ec/detail/mapreduce/work_items.hpp>

namespace ec::detail::mapreduce {

/// A sum with 64-bit integers wherever `Result` could hold more than its own.
template <class Result, class Sum>
auto widened_for(const Sum& sum) {
  const auto widen = []<class Leaf, class Into>(Leaf x, Into /*result*/) {
    if constexpr (std::integral<Leaf> && (std::floating_point<Into> || sizeof(Into) > sizeof x)) {
      return integer_of<8, std::is_signed_v<Leaf>>{x};
    } else {
      return x;
    }
  };
  if constexpr (std::is_arithmetic_v<Result>) {
    return map_leaves([&](auto x) { return widen(x, Result{}); }, sum);
  } else if constexpr (!structured<Sum> || !structured<Result>) {
    return sum;
  } else {
    return map_leaves(widen, sum, Result{});
  }
}

/// What a reduction starts from, which has the type that it is computed in.
template <class Result, class Description>
auto identity_for(const Description& whole) {
  const auto& reducer = whole.into.reducer;
  const auto own = reducer.template identity<element_of<decltype(whole.elements)>, std::size_t>();
  // After `then`, the fields of the result say nothing of those of the sum.
  if constexpr (std::is_base_of_v<summing, std::remove_cvref_t<decltype(reducer)>> &&
                (std::is_arithmetic_v<Result> || std::same_as<decltype(whole.finish), unchanged>)) {
    return widened_for<Result>(own);
  } else {
    return own;
  }
}

template <class Description, class State>
class reduce_lowering {
  using reducer = decltype(Description::into.reducer);
  static constexpr bool in_parts = rounds<reducer, State>;

 public:
  reduce_lowering(const Description& whole, const State& identity)
      : whole_(whole), reducer_(whole.into.reducer), identity_(identity), total_(identity) {}

  [[gnu::noinline]] void compute(const host& where) {
    const std::size_t chunks = where.chunks(division::of(whole_));
    prepare(whole_, where, chunks);
    if (chunks > 1) partials_.assign(chunks, {identity_});
    run_chunks(whole_, where, chunks,
               [&]<class Domain>(Domain, const auto& from, std::size_t chunk, std::size_t begin,
                                 std::size_t end) {
                 (chunks > 1 ? partials_[chunk].value : total_) = reduce<Domain>(from, begin, end);
               });
    if (chunks > 1) gather();
  }

  auto record() {
    const std::size_t size = whole_.elements.size();
    const work_items items(size, 1 << 14, reducer::order);
    partials_.assign(items.count, {identity_});
    const auto step = [&](auto& so_far, const auto& at) {
      whole_.elements.push(at, [&](const auto& value, const auto& kept) {
        // Such an operator only ever sees plain numbers.
        if constexpr (reducer::order != freedom::none)
          accumulate(reducer_, so_far, operand(value, at), kept);
      });
    };
    const auto total = record_in_blocks<in_parts>(lift<symbols>(identity_), items.positions,
                                                  (size + items.count - 1) / items.count, step);
    device_array(&partials_[0].value, items.count, traffic::out)
        .store(items.own, total, literal(true));
  }

  void gather() {
    if constexpr (reducer::order != freedom::none) {
      pairwise(partials_.size(), [&](std::size_t i, std::size_t j) {
        accumulate(reducer_, partials_[i].value, partials_[j].value);
      });
    }
    total_ = partials_[0].value;
  }

  void absorb(const reduce_lowering& later, std::size_t first) {
    absorb_into(reducer_, total_, later.total_, first);
  }
  [[nodiscard]] State finish() const { return total_; }

 private:
  template <class Value, class Position>
  auto operand(const Value& value, const Position& at) const {
    return reducer_.operand(value, at, std::size_t{});
  }

  template <class Domain, class From>
  [[nodiscard]] State reduce(const From& from, std::size_t begin, std::size_t end) const {
    const reducer own = reducer_;
    if constexpr (reducer::order == freedom::reorder &&
                  (is_pack_domain<Domain> || Description::is_deterministic)) {
      auto lanes = reduce_in_lanes(Domain{}, from, own, begin, end);
      return merged(lanes);
    } else {
      const auto fold = [&](State& so_far, std::size_t first, std::size_t last) {
        const auto add = [&](std::size_t, std::size_t, const auto& made) {
          accumulate(own, so_far, made);
        };
        walk<Domain>(from, first, last, [&](const auto& at, const auto& value, const auto& kept) {
          survivors(at, kept).each(add, operand(value, at));
        });
      };
      return in_blocks<in_parts>(identity_, begin, end, fold);
    }
  }

  /// Once for all targets.
  State merged(std::array<State, pack_size>& lanes) const {
    instructions<cpu_level::plain>::enter([&] {
      pairwise(pack_size,
               [&](std::size_t i, std::size_t j) { accumulate(reducer_, lanes[i], lanes[j]); });
    });
    return lanes[0];
  }

  [[nodiscard]] std::array<State, pack_size> identities() const {
    return [&]<std::size_t... At>(std::index_sequence<At...>) {
      return std::array<State, pack_size>{(static_cast<void>(At), identity_)...};
    }(std::make_index_sequence<pack_size>());
  }

  template <class Domain, class From>
  [[nodiscard]] auto reduce_in_lanes(Domain /*packs*/, const From& from, const reducer& own,
                                     std::size_t begin, std::size_t end) const {
    const auto fold = [&](auto& so_far, std::size_t first, std::size_t last) {
      walk<Domain>(from, first, last, [&](const auto& at, const auto& value, const auto& kept) {
        accumulate(own, so_far, operand(value, at), kept);
      });
    };
    auto lanes = identities();
    survivors(stretch<Domain>{}, std::true_type{})
        .each([&](std::size_t, std::size_t lane, const auto& made) { assign(lanes[lane], made); },
              in_blocks<in_parts, pack_size>(lift<Domain>(identity_), begin, end, fold));
    return lanes;
  }

  /// Each element goes to the lane that it would have in a pack.
  template <class From>
  [[nodiscard]] auto reduce_in_lanes(scalars /*domain*/, const From& from, const reducer& own,
                                     std::size_t begin, std::size_t end) const {
    const std::size_t whole_packs = end - ((end - begin) % pack_size);
    const auto fold = [&](auto& lanes, std::size_t first, std::size_t last) {
      walk<scalars>(from, first, last, [&](std::size_t at, const auto& value, auto /*kept*/) {
        accumulate(own, lanes[(at - (at < whole_packs ? begin : end)) % pack_size],
                   operand(value, at));
      });
    };
    return in_blocks<in_parts, pack_size>(identities(), begin, end, fold);
  }

  const Description& whole_;
  const reducer& reducer_;
  State identity_;
  State total_;
  std::vector<boxed<State>> partials_;
};

}  // namespace ec::detail::mapreduce
