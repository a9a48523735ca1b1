// The inner loop of direct convolution, in one dimension or two.
#if defined(EC_LIB_WEIGHTED_SUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_WEIGHTED_SUM_INL
#undef EC_LIB_WEIGHTED_SUM_INL
#else
#define EC_LIB_WEIGHTED_SUM_INL
#endif

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

struct tap {
  /// Can be read for a vector past the length of the sum.
  const float* line;
  float weight;
};

template <class T>
HWY_INLINE void copy_as_floats(const T* from, std::size_t count, float* to) {
  std::size_t x = 0;
  if constexpr (std::is_integral_v<T>) {
    const hn::ScalableTag<float> d;
    const hn::RebindToSigned<decltype(d)> integers;
    for (; x + hn::Lanes(d) <= count; x += hn::Lanes(d)) {
      const auto bytes = hn::LoadU(hn::Rebind<T, decltype(d)>(), from + x);
      hn::StoreU(hn::ConvertTo(d, hn::PromoteTo(integers, bytes)), d, to + x);
    }
  }
  std::copy(from + x, from + count, to + x);
}

HWY_INLINE void store_sum(hn::Vec<hn::ScalableTag<float>> sum, float* to, std::size_t room) {
  store_within(hn::ScalableTag<float>(), sum, to, room);
}

// Only the top needs clamping: narrowing saturates, and what does not convert becomes negative.
HWY_INLINE void store_sum(hn::Vec<hn::ScalableTag<float>> sum, std::uint8_t* to, std::size_t room) {
  const hn::ScalableTag<float> d;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  store_within(bytes, hn::DemoteTo(bytes, hn::NearestInt(hn::Min(hn::Set(d, 255), sum))), to, room);
}

template <std::size_t Vectors, class TapAt, class Out>
HWY_INLINE void weigh_vectors(std::size_t taps, const TapAt& tap_at, std::size_t x, Out* out,
                              std::size_t room) {
  const hn::ScalableTag<float> d;
  const std::size_t lanes = hn::Lanes(d);
  hn::Vec<decltype(d)> sums[Vectors];
  EC_LIB_UNROLLED
  for (auto& sum : sums) sum = hn::Zero(d);
  for (std::size_t t = 0; t < taps; ++t) {
    const tap each = tap_at(t);
    const auto weight = hn::Set(d, each.weight);
    EC_LIB_UNROLLED
    for (std::size_t v = 0; v < Vectors; ++v) {
      sums[v] = hn::MulAdd(hn::LoadU(d, each.line + x + (v * lanes)), weight, sums[v]);
    }
  }
  EC_LIB_UNROLLED
  for (std::size_t v = 0; v < Vectors; ++v) {
    store_sum(sums[v], out + x + (v * lanes), v + 1 < Vectors ? lanes : room);
  }
}

/// `out[x]` becomes the sum of `line[x] * weight` over `tap_at(0)` to `tap_at(taps - 1)`.
template <class TapAt, class Out>
void weighted_sum(std::size_t taps, TapAt tap_at, Out* out, std::size_t length) {
  const std::size_t lanes = hn::Lanes(hn::ScalableTag<float>());
  std::size_t x = 0;
  // Eight sums at once cover the latency of two multiply-add units.
  for (; x + (8 * lanes) <= length; x += 8 * lanes) weigh_vectors<8>(taps, tap_at, x, out, lanes);
  for (; x + (3 * lanes) <= length; x += 3 * lanes) weigh_vectors<3>(taps, tap_at, x, out, lanes);
  for (; x < length; x += lanes) weigh_vectors<1>(taps, tap_at, x, out, length - x);
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
