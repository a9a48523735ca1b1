// Partitions in place by compressing vectors. Some values at each end are put aside first, which
// leaves gaps there that whole vectors can be stored in.
#include <array>
#include <utility>

#include "variants/partition/variants.hpp"

#define EC_HIGHWAY_FILE "variants/partition/simd.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// Which lanes come before `pivot`, a key as `order_key` gives it.
template <class D, class Keys>
HWY_INLINE auto low_lanes(D d, hn::Vec<D> values, Keys pivot) {
  using value = hn::TFromD<D>;
  if constexpr (std::is_integral_v<value>) {
    return hn::Lt(values, pivot);
  } else {
    const hn::RebindToSigned<D> keys;
    const auto bits = hn::BitCast(keys, values);
    const auto magnitude = hn::And(bits, hn::Set(keys, hwy::LimitsMax<key_of<value>>()));
    const auto folded = hn::Xor(magnitude, hn::BroadcastSignBit(bits));
    const auto is_nan = hn::Gt(magnitude, hn::Set(keys, infinity_bits<value>));
    return hn::RebindMask(d, hn::AndNot(is_nan, hn::Lt(folded, pivot)));
  }
}

/// For each mask, the lanes that are set and then the others, as indices of 32-bit words.
template <std::size_t Lanes, std::size_t Words>
constexpr auto set_lanes_first = [] {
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

/// Stores the low lanes from `low_end` on, and the others up to `high_start`. Either store may
/// spoil the rest of a vector's length.
template <class D, class T>
HWY_INLINE void store_sides(D d, hn::Vec<D> values, hn::Mask<D> is_low, T* low_end, T* high_start) {
  if constexpr (constexpr std::size_t lanes = hn::MaxLanes(D()); lanes <= 8) {
    // Where Highway 1.0 compresses by a table, g++ copies the table to the stack for every vector.
    std::uint8_t mask[8];
    hn::StoreMaskBits(d, is_low, mask);
    const auto& order = set_lanes_first<lanes, sizeof(T) / 4>[mask[0]];
    const hn::Repartition<std::int32_t, D> words;
    const auto both = hn::BitCast(
        d,
        hn::TableLookupLanes(hn::BitCast(words, values), hn::SetTableIndices(words, order.data())));
    hn::StoreU(both, d, low_end);
    hn::StoreU(both, d, high_start - lanes);
  } else {
    const std::size_t highs = lanes - hn::CountTrue(d, is_low);
    hn::StoreU(hn::Compress(values, is_low), d, low_end);
    hn::BlendedStore(hn::Compress(values, hn::Not(is_low)), hn::FirstN(d, highs), d,
                     high_start - highs);
  }
}

template <class T>
std::size_t compress_to_sides(std::span<T> values, T pivot) {
  const hn::ScalableTag<T> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  // Which end to read next is a coin toss for the predictor, so it is tossed once for a few
  // vectors.
  constexpr std::size_t vectors = lanes * sizeof(T) <= 32 ? 8 : 4;
  constexpr std::size_t batch = vectors * lanes;
  if (values.size() < 2 * batch) return partition_branchless(values, pivot);

  T aside[3 * batch];
  const std::size_t leading = batch + (values.size() % batch);
  T* low_end = values.data();
  T* high_start = low_end + values.size();
  const T* unread = low_end + leading;
  const T* unread_end = high_start - batch;
  std::copy_n(unread_end, batch, aside);
  std::copy_n(low_end, 2 * batch, aside + batch);

  const auto key = hn::Set(hn::RebindToSigned<decltype(d)>(), order_key(pivot));
  const auto place = [&](hn::Vec<decltype(d)> some) {
    const auto is_low = low_lanes(d, some, key);
    const std::size_t lows = hn::CountTrue(d, is_low);
    store_sides(d, some, is_low, low_end, high_start);
    low_end += lows;
    high_start -= lanes - lows;
  };

  while (unread != unread_end) {
    // The gaps add up to two batches or more. Widening the narrower makes each hold a whole one.
    const bool from_left = unread - low_end <= high_start - unread_end;
    const T* from = from_left ? std::exchange(unread, unread + batch) : unread_end -= batch;
    hn::Vec<decltype(d)> read[vectors];
    EC_LIB_UNROLLED
    for (std::size_t v = 0; v < vectors; ++v) read[v] = hn::LoadU(d, from + (v * lanes));
    EC_LIB_UNROLLED
    for (const auto& some : read) place(some);
  }

  // The odd values go first, so that the two stores of the last vector coincide.
  const T* left_over = aside;
  for (; left_over != aside + (values.size() % lanes); ++left_over) {
    const T value = *left_over;
    const bool is_low = comes_before(value, pivot);
    *low_end = high_start[-1] = value;
    low_end += is_low;
    high_start -= !is_low;
  }
  for (; low_end != high_start; left_over += lanes) place(hn::LoadU(d, left_over));
  return static_cast<std::size_t>(low_end - values.data());
}

}  // namespace

// SSSE3 cannot count the lanes of a mask in one instruction, and loses to scalar code.
#define EC_LIB_PARTITION_OF(T)                               \
  EC_HIGHWAY_VARIANT(partition)                              \
  EC_REQUIRES(values.size() >= 64)                           \
  EC_RANK(HWY_TARGET == HWY_SSSE3 ? -1 : 1)                  \
  std::size_t partition_simd(std::span<T> values, T pivot) { \
    return compress_to_sides(values, pivot);                 \
  }
EC_LIB_PARTITION_OF(std::int32_t)
EC_LIB_PARTITION_OF(std::int64_t)
EC_LIB_PARTITION_OF(float)
EC_LIB_PARTITION_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
