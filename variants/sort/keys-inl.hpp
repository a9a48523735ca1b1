// Vectors of keys. See keys.hpp.
#if defined(EC_LIB_SORT_KEYS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_SORT_KEYS_INL
#undef EC_LIB_SORT_KEYS_INL
#else
#define EC_LIB_SORT_KEYS_INL
#endif

#include "variants/common/lanes-inl.hpp"
#include "variants/sort/keys.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

/// As `recode` does, for the bits of values of T.
template <class T, bool ToKeys, class Vector>
HWY_INLINE Vector recoded(Vector v) {
  if constexpr (std::is_floating_point_v<T>) {
    const hn::ScalableTag<key_of<T>> d;
    const hn::RebindToUnsigned<decltype(d)> bits;
    const auto nans = hn::Set(d, negative_nans<T>);
    if (!ToKeys) v = hn::Add(v, nans);
    v = hn::Xor(v, hn::BitCast(d, hn::ShiftRight<1>(hn::BitCast(bits, hn::BroadcastSignBit(v)))));
    if (ToKeys) v = hn::Sub(v, nans);
  }
  return v;
}

/// Of the bits of values of T, which are more than a vector.
template <class T>
bool are_in_order(const key_of<T>* values, std::size_t count) {
  const hn::ScalableTag<key_of<T>> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  const auto descents = [&](std::size_t i) HWY_ATTR {
    return hn::Lt(recoded<T, true>(hn::LoadU(d, values + i + 1)),
                  recoded<T, true>(hn::LoadU(d, values + i)));
  };
  // A run of equal bits needs no recoding.
  const auto first = hn::Set(d, hn::GetLane(hn::LoadU(d, values)));
  const auto changes = [&](std::size_t i)
                           HWY_ATTR { return hn::Xor(hn::LoadU(d, values + i), first); };
  std::size_t i = 0;
  for (; i + (4 * lanes) < count; i += 4 * lanes) {
    const auto any = hn::Or(hn::Or(changes(i + 1), changes(i + 1 + lanes)),
                            hn::Or(changes(i + 1 + (2 * lanes)), changes(i + 1 + (3 * lanes))));
    if (!hn::AllTrue(d, hn::Eq(any, hn::Zero(d)))) break;
  }
  for (; i + lanes < count; i += lanes) {
    if (!hn::AllFalse(d, descents(i))) return false;
  }
  return hn::AllFalse(d, descents(count - lanes - 1));
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
