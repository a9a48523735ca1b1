// A bitonic sort of a few vectors, in the form whose comparators all point one way. Vectors past
// the end then act as infinities that never move, so the time follows the length and not a power of
// two.
#include <ec/lib/sort.hpp>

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
  const auto lane = hn::Iota(d, 0);
  const auto other =
      hn::TableLookupLanes(v, hn::IndicesFromVec(d, hn::Xor(lane, hn::Set(d, Flip))));
  return hn::IfThenElse(hn::TestBit(lane, hn::Set(d, Gap)), hn::Max(v, other), hn::Min(v, other));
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

/// There is a vector of keys, or more.
template <class Key>
void sort_vectors(std::span<Key> keys) {
  const hn::ScalableTag<Key> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  hn::Vec<decltype(d)> v[few_vectors_bytes / sizeof(Key) / lanes];
  const std::size_t count = (keys.size() + lanes - 1) / lanes;
  for (std::size_t i = 0; i + 1 < count; ++i)
    v[i] = sort_lanes<lanes>(d, hn::LoadU(d, &keys[i * lanes]));
  const auto repeated = hn::FirstN(d, (count * lanes) - keys.size());
  const auto top = hn::Set(d, hwy::LimitsMax<Key>());
  v[count - 1] =
      sort_lanes<lanes>(d, hn::IfThenElse(repeated, top, hn::LoadU(d, &keys[keys.size() - lanes])));

  for (std::size_t half = 1; half < count; half *= 2) {
    for (std::size_t gap = half; gap != 0; gap /= 2) {
      for (std::size_t high = gap; high < count; high = (high + 1) | gap) {
        // The first step meets the mirror image. What it leaves reversed is bitonic all the same.
        auto& low = v[high ^ (gap == half ? (2 * half) - 1 : gap)];
        const auto other = gap == half ? hn::Reverse(d, v[high]) : v[high];
        v[high] = hn::Max(low, other);
        low = hn::Min(low, other);
      }
    }
    for (std::size_t i = 0; i < count; ++i) v[i] = merge_lanes<lanes>(d, v[i]);
  }
  std::memcpy(keys.data(), v, keys.size_bytes());
}

}  // namespace

#define EC_LIB_SORT_OF(T)                                                          \
  EC_HIGHWAY_VARIANT(sort)                                                         \
  EC_REQUIRES(values.size() >= 16, values.size() <= few_vectors_bytes / sizeof(T)) \
  EC_RANK(3)                                                                       \
  void sort_bitonic(std::span<T> values) {                                         \
    with_keys(values, [](auto keys) { sort_vectors(keys); });                      \
  }
EC_LIB_SORT_OF(std::int32_t)
EC_LIB_SORT_OF(std::int64_t)
EC_LIB_SORT_OF(float)
EC_LIB_SORT_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
