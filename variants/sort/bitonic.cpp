// A bitonic sort of a few vectors, in the form whose comparators all point one way. Vectors past
// the end then act as infinities that never move, so the time follows the length and not a power of
// two.
#include <ec/lib/sort.hpp>

#include "variants/common/scratch.hpp"
#include "variants/sort/kernels.hpp"
#include "variants/sort/keys.hpp"

#define EC_HIGHWAY_FILE "variants/sort/bitonic.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/lanes-inl.hpp"

// SSSE3 has no minimum or maximum of such integers.
#if EC_LIB_HAS_VECTORS && HWY_TARGET != HWY_SSSE3
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// Compares lane i with lane `i ^ Flip`; the one in which `Gap` is set keeps the greater.
template <int Flip, int Gap, class D>
HWY_INLINE hn::Vec<D> exchange_lanes(D d, hn::Vec<D> v) {
  // Fixed shuffles and blends within 128 bits are the cheapest.
  constexpr bool is_wide = sizeof(hn::TFromD<D>) == 8;
  const hn::RebindToSigned<D> indices;
  const auto lane = hn::Iota(indices, 0);
  hn::Vec<D> other;
  if constexpr (Flip == 1 && is_wide) {
    other = hn::Shuffle01(v);
  } else if constexpr (Flip == 1) {
    other = hn::Shuffle2301(v);
  } else if constexpr (Flip == 2 && !is_wide) {
    other = hn::Shuffle1032(v);
  } else if constexpr (Flip == 3 && !is_wide) {
    other = hn::Shuffle0123(v);
  } else if constexpr (Flip * sizeof(hn::TFromD<D>) == 16) {
    other = hn::SwapAdjacentBlocks(v);
  } else if constexpr (Flip + 1 == hn::MaxLanes(D())) {
    other = hn::Reverse(d, v);
  } else {
    other = hn::TableLookupLanes(v, hn::IndicesFromVec(d, hn::Xor(lane, hn::Set(indices, Flip))));
  }
  const auto low = hn::Min(v, other);
  const auto high = hn::Max(v, other);
  if constexpr (Gap == 1) return hn::OddEven(high, low);
  if constexpr (Gap * sizeof(hn::TFromD<D>) == 16) return hn::OddEvenBlocks(high, low);
  return hn::IfThenElse(hn::RebindMask(d, hn::TestBit(lane, hn::Set(indices, Gap))), high, low);
}

/// Sorts each run of `Run` lanes, which is bitonic.
template <int Run, class D>
HWY_INLINE hn::Vec<D> merge_lanes([[maybe_unused]] D d, hn::Vec<D> v) {
  if constexpr (Run > 1) return merge_lanes<Run / 2>(d, exchange_lanes<Run / 2, Run / 2>(d, v));
  return v;
}

template <int Run, class D>
HWY_INLINE hn::Vec<D> sort_lanes([[maybe_unused]] D d, hn::Vec<D> v) {
  if constexpr (Run > 1)
    return merge_lanes<Run / 2>(d, exchange_lanes<Run - 1, Run / 2>(d, sort_lanes<Run / 2>(d, v)));
  return v;
}

/// So many vectors are worked on in registers at once.
constexpr std::size_t group = 4;

template <class V>
HWY_INLINE void exchange(V& low, V& high) {
  const V before = low;
  low = hn::Min(before, high);
  high = hn::Max(before, high);
}

/// The first step of a merge meets the mirror image. What it leaves reversed is bitonic all the
/// same.
template <class D>
HWY_INLINE void exchange_mirrored(D d, hn::Vec<D>& low, hn::Vec<D>& high) {
  high = hn::Reverse(d, high);
  exchange(low, high);
}

/// Sorts a group: one that is bitonic, or any if it `IsRaw`.
template <bool IsRaw, class D>
HWY_INLINE void sort_group(D d, hn::Vec<D>* at) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  hn::Vec<D> v[group] = {at[0], at[1], at[2], at[3]};
  if constexpr (IsRaw) {
    EC_LIB_UNROLLED
    for (auto& each : v) each = sort_lanes<lanes>(d, each);
    exchange_mirrored(d, v[0], v[1]);
    exchange_mirrored(d, v[2], v[3]);
    EC_LIB_UNROLLED
    for (auto& each : v) each = merge_lanes<lanes>(d, each);
    exchange_mirrored(d, v[0], v[3]);
    exchange_mirrored(d, v[1], v[2]);
  } else {
    exchange(v[0], v[2]);
    exchange(v[1], v[3]);
  }
  exchange(v[0], v[1]);
  exchange(v[2], v[3]);
  EC_LIB_UNROLLED
  for (std::size_t i = 0; i < group; ++i) at[i] = merge_lanes<lanes>(d, v[i]);
}

/// The count is of whole groups.
template <class D>
HWY_INLINE void sort_vectors(D d, hn::Vec<D>* v, std::size_t count) {
  for (std::size_t i = 0; i < count; i += group) sort_group<true>(d, v + i);
  for (std::size_t half = group; half < count; half *= 2) {
    for (std::size_t high = half; high < count; high = (high + group) | half) {
      EC_LIB_UNROLLED
      for (std::size_t i = 0; i < group; ++i)
        exchange_mirrored(d, v[(high ^ ((2 * half) - 1)) - i], v[high + i]);
    }
    for (std::size_t gap = half / 2; gap >= group; gap /= 2) {
      for (std::size_t high = gap; high < count; high = (high + group) | gap) {
        EC_LIB_UNROLLED
        for (std::size_t i = 0; i < group; ++i) exchange(v[high - gap + i], v[high + i]);
      }
    }
    // A last run that had none to merge with is sorted already.
    const std::size_t odd = count & ((2 * half) - 1);
    for (std::size_t i = 0; i < count - (odd <= half ? odd : 0); i += group)
      sort_group<false>(d, v + i);
  }
}

/// Sorts what `encode` makes of the keys, of which there is a vector or more. None exceeds `top`.
template <class D, class Key, class Encode, class Decode>
HWY_INLINE void sort_as(D d, std::span<Key> keys, hn::TFromD<D> top, const Encode& encode,
                        const Decode& decode) {
  const hn::ScalableTag<Key> plain;
  constexpr std::size_t lanes = hn::MaxLanes(plain);
  hn::Vec<D> v[few_vectors_bytes / sizeof(Key) / lanes];
  const std::size_t count = (keys.size() + lanes - 1) / lanes;
  for (std::size_t i = 0; i + 1 < count; ++i) v[i] = encode(hn::LoadU(plain, &keys[i * lanes]));
  v[count - 1] = hn::IfThenElse(hn::FirstN(d, (count * lanes) - keys.size()), hn::Set(d, top),
                                encode(hn::LoadU(plain, &keys[keys.size() - lanes])));
  if (count == 1) {
    v[0] = sort_lanes<lanes>(d, v[0]);
  } else {
    for (std::size_t i = count; i % group != 0; ++i) v[i] = hn::Set(d, top);
    sort_vectors(d, v, round_up(count, group));
  }
  for (std::size_t i = 0; i < count; ++i)
    store_within(plain, decode(v[i]), &keys[i * lanes], keys.size() - (i * lanes));
}

template <class Key>
void sort_keys(std::span<Key> keys) {
  const hn::ScalableTag<Key> d;
  if constexpr (sizeof(Key) == 8 && HWY_TARGET == HWY_AVX2) {
    // Only doubles have a minimum in one instruction. Keys that agree in their top two bits, as
    // most of a quicksort's parts do, can be moved to the bits of positive normal doubles.
    Key differing = 0;
    for (const Key each : keys) differing |= each ^ keys[0];
    if (differing >> 62 == 0) {
      const hn::ScalableTag<double> reals;
      const auto shift = hn::Sub(hn::Set(d, Key{1} << 52), hn::Set(d, keys[0] >> 62 << 62));
      return sort_as(
          reals, keys, std::numeric_limits<double>::max(),
          [&](auto v) HWY_ATTR { return hn::BitCast(reals, hn::Add(v, shift)); },
          [&](auto v) HWY_ATTR { return hn::Sub(hn::BitCast(d, v), shift); });
    }
  }
  const auto as_is = [](auto v) HWY_ATTR { return v; };
  sort_as(d, keys, hwy::LimitsMax<Key>(), as_is, as_is);
}

}  // namespace

#define EC_LIB_SORT_OF(T)                                                          \
  EC_HIGHWAY_VARIANT(sort)                                                         \
  EC_REQUIRES(values.size() >= 16, values.size() <= few_vectors_bytes / sizeof(T)) \
  EC_RANK(3)                                                                       \
  void sort_bitonic(std::span<T> values) {                                         \
    with_keys(values, [](auto keys) { sort_keys(keys); });                         \
  }
EC_LIB_SORT_OF(std::int32_t)
EC_LIB_SORT_OF(std::int64_t)
EC_LIB_SORT_OF(float)
EC_LIB_SORT_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
