#include <array>
#include <utility>

#include "variants/partition/variants.hpp"

#define EC_HIGHWAY_FILE "variants/partition/simd.cpp"
#include <ec/highway_targets.hpp>

#include "variants/partition/sides-inl.hpp"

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

template <class T>
std::size_t compress_to_sides(std::span<T> values, T pivot) {
  const hn::ScalableTag<T> d;
  const auto key = hn::Set(hn::RebindToSigned<decltype(d)>(), order_key(pivot));
  const auto classify = [=](hn::Vec<decltype(d)> some)
                            HWY_ATTR { return classified<T>{some, low_lanes(d, some, key)}; };
  if (values.size() >= 2 * batch_of<T>) return move_to_sides(values, classify);
  T copy[2 * batch_of<T>];
  std::ranges::copy(values, copy);
  two_sides<T> sides(values.data(), values.size());
  sides.finish(copy, values.size(), classify);
  return static_cast<std::size_t>(sides.low_end - values.data());
}

}  // namespace

// SSSE3 cannot count the lanes of a mask in one instruction, and loses to scalar code.
#define EC_LIB_PARTITION_OF(T)                               \
  EC_HIGHWAY_VARIANT(partition)                              \
  EC_REQUIRES(values.size() >= 32)                           \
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
