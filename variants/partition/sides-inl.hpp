// Partitions by compressing vectors, for partition and sort.
#if defined(EC_LIB_SIDES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_SIDES_INL
#undef EC_LIB_SIDES_INL
#else
#define EC_LIB_SIDES_INL
#endif

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

/// For each mask, the lanes that are set and then the others, as indices of 32-bit words.
template <std::size_t Lanes, std::size_t Words>
alignas(64) constexpr auto set_lanes_first = [] {
  std::array<std::array<std::int32_t, Lanes * Words>, 1 << Lanes> orders{};
  for (std::size_t mask = 0; mask < orders.size(); ++mask) {
    std::size_t front = 0;
    std::size_t back = Lanes;
    for (std::size_t i = 0; i < Lanes; ++i) {
      const std::size_t place = (mask >> i & 1) != 0 ? front++ : --back;
      for (std::size_t w = 0; w < Words; ++w)
        orders[mask][(place * Words) + w] = static_cast<std::int32_t>((i * Words) + w);
    }
  }
  return orders;
}();

/// Fills a range from both ends: with low values from the front, and the others from the back.
template <class T>
class two_sides {
  using tag = hn::ScalableTag<T>;

 public:
  static constexpr std::size_t lanes = hn::MaxLanes(tag());

  T* low_end;
  /// From there to where the high values start, less a vector. So one count moves both ends.
  std::size_t gap;

  HWY_INLINE two_sides(T* begin, std::size_t size) : low_end(begin), gap(size - lanes) {}

  /// It may spoil a vector's length at each end of the gap.
  HWY_INLINE void add(hn::Vec<tag> values, hn::Mask<tag> is_low) {
    low_end += store(values, is_low);
    gap -= lanes;
  }

  /// Adds `count` values, which are two vectors or more and must be all that is still missing.
  template <class Classify>
  HWY_INLINE void finish(const T* values, std::size_t count, const Classify& classify) {
    const tag d;
    // The odd values go first, so that the two stores of the last vector coincide. The lanes after
    // them pass for low ones, and are overwritten.
    const std::size_t odd = count % lanes;
    const auto [first, is_low] = classify(hn::LoadU(d, values));
    low_end += store(first, hn::Or(is_low, hn::Not(hn::FirstN(d, odd)))) + odd - lanes;
    gap -= odd;
#pragma GCC unroll 2
    for (const T* at = values + odd; at != values + count; at += lanes) {
      const auto [some, are_low] = classify(hn::LoadU(d, at));
      add(some, are_low);
    }
  }

 private:
  HWY_INLINE std::size_t store(hn::Vec<tag> values, hn::Mask<tag> is_low) const {
    const tag d;
    const std::size_t lows = hn::CountTrue(d, is_low);
    if constexpr (lanes <= 8) {
      // Where Highway 1.0 compresses by a table, g++ copies that to the stack for every vector.
      std::uint8_t mask[8];
      hn::StoreMaskBits(d, is_low, mask);
      const auto& order = set_lanes_first<lanes, sizeof(T) / 4>[mask[0]];
      const hn::Repartition<std::int32_t, tag> words;
      const auto both =
          hn::BitCast(d, hn::TableLookupLanes(hn::BitCast(words, values),
                                              hn::SetTableIndices(words, order.data())));
      hn::StoreU(both, d, low_end);
      hn::StoreU(both, d, low_end + gap);
    } else {
      hn::StoreU(hn::Compress(values, is_low), d, low_end);
      hn::BlendedStore(hn::Compress(values, hn::Not(is_low)), hn::FirstN(d, lanes - lows), d,
                       low_end + gap + lows);
    }
    return lows;
  }
};

template <class T>
struct classified {
  hn::Vec<hn::ScalableTag<T>> stored;
  hn::Mask<hn::ScalableTag<T>> is_low;
};

/// Which end to read next is a coin toss for the predictor, so it is tossed once for so many
/// values.
template <class T>
inline constexpr std::size_t batch_of = 8 * two_sides<T>::lanes;

/// In place, for two batches or more. A batch at each end is put aside first, which leaves gaps
/// there that whole vectors can be stored in. `classify` makes a vector `classified`. Returns how
/// many are low.
template <class T, class Classify>
std::size_t move_to_sides(std::span<T> values, Classify classify) {
  const hn::ScalableTag<T> d;
  constexpr std::size_t lanes = two_sides<T>::lanes;
  constexpr std::size_t batch = batch_of<T>;
  T aside[3 * batch];
  const std::size_t leading = batch + (values.size() % batch);
  const T* unread = values.data() + leading;
  const T* unread_end = values.data() + values.size() - batch;
  std::copy_n(unread_end, batch, aside);
  std::copy_n(values.data(), 2 * batch, aside + batch);

  two_sides<T> sides(values.data(), values.size());
  while (unread != unread_end) {
    // The gaps add up to two batches or more. Widening the narrower makes each hold a whole one.
    const bool from_left = static_cast<std::size_t>(unread - sides.low_end) <= batch;
    const T* from = from_left ? std::exchange(unread, unread + batch) : unread_end -= batch;
    hn::Vec<decltype(d)> read[batch / lanes];
    EC_LIB_UNROLLED
    for (std::size_t v = 0; v < batch / lanes; ++v) read[v] = hn::LoadU(d, from + (v * lanes));
    if (unread_end - unread > std::ptrdiff_t{4 * batch}) {
      const T* const ahead = from_left ? from + (4 * batch) : from - (4 * batch);
      EC_LIB_UNROLLED
      for (std::size_t v = 0; v < batch; v += 64 / sizeof(T)) __builtin_prefetch(ahead + v);
    }
    EC_LIB_UNROLLED
    for (const auto& some : read) {
      const auto [stored, is_low] = classify(some);
      sides.add(stored, is_low);
    }
  }
  sides.finish(aside, batch + leading, classify);
  return static_cast<std::size_t>(sides.low_end - values.data());
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
