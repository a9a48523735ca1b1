// The inner loop of direct convolution, in one dimension or two.
#if defined(EC_LIB_WEIGHTED_SUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_WEIGHTED_SUM_INL
#undef EC_LIB_WEIGHTED_SUM_INL
#else
#define EC_LIB_WEIGHTED_SUM_INL
#endif

#include <array>
#include <utility>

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
HWY_INLINE hn::Vec<hn::ScalableTag<float>> load_as_floats(const T* from) {
  const hn::ScalableTag<float> d;
  const auto pixels = hn::LoadU(hn::Rebind<T, decltype(d)>(), from);
  if constexpr (std::is_integral_v<T>) {
    return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<decltype(d)>(), pixels));
  } else {
    return pixels;
  }
}

template <class T>
HWY_INLINE void copy_as_floats(const T* from, std::size_t count, float* to) {
  const hn::ScalableTag<float> d;
  const std::size_t lanes = hn::Lanes(d);
  if (std::is_floating_point_v<T> || count < lanes) return void(std::copy_n(from, count, to));
#pragma GCC unroll 4
  for (std::size_t x = 0; x < count - lanes; x += lanes)
    hn::StoreU(load_as_floats(from + x), d, to + x);
  hn::StoreU(load_as_floats(from + count - lanes), d, to + count - lanes);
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

/// Only the last may lack room.
template <std::size_t Vectors, class Out>
HWY_INLINE void store_sums(const hn::Vec<hn::ScalableTag<float>> (&sums)[Vectors], Out* to,
                           std::size_t room) {
  const hn::ScalableTag<float> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // Highway 1.0 narrows one vector at a time, in four times the instructions.
  if constexpr (std::is_integral_v<Out> && Vectors % 4 == 0) {
    const auto top = hn::Set(d, 255);
    EC_LIB_UNROLLED
    for (std::size_t v = 0; v < Vectors; v += 4) {
      const auto level = [&](std::size_t i) HWY_ATTR { return hn::Min(top, sums[v + i]).raw; };
#if HWY_TARGET == HWY_AVX2
      const auto pair = [&](std::size_t i) HWY_ATTR {
        return _mm256_packs_epi32(_mm256_cvtps_epi32(level(i)), _mm256_cvtps_epi32(level(i + 1)));
      };
      const hn::Vec256<std::int32_t> mixed{_mm256_packus_epi16(pair(0), pair(2))};
#else
      const auto pair = [&](std::size_t i) HWY_ATTR {
        return _mm512_packs_epi32(_mm512_cvtps_epi32(level(i)), _mm512_cvtps_epi32(level(i + 1)));
      };
      const hn::Vec512<std::int32_t> mixed{_mm512_packus_epi16(pair(0), pair(2))};
#endif
      // Each 128 bits have four bytes from each of the four.
      const hn::RebindToSigned<decltype(d)> words;
      static constexpr auto order = [] {
        std::array<std::int32_t, lanes> made{};
        for (std::size_t i = 0; i < lanes; ++i)
          made[i] = static_cast<int>((i % (lanes / 4) * 4) + (i / (lanes / 4)));
        return made;
      }();
      const hn::ScalableTag<Out> bytes;
      hn::StoreU(
          hn::BitCast(bytes, hn::TableLookupLanes(mixed, hn::SetTableIndices(words, order.data()))),
          bytes, to + (v * lanes));
    }
    return;
  }
#endif
  EC_LIB_UNROLLED
  for (std::size_t v = 0; v < Vectors; ++v)
    store_sum(sums[v], to + (v * lanes), v + 1 < Vectors ? lanes : room);
}

/// One piece of a `weighted_sum`.
template <std::size_t Vectors, class Count, class TapAt, class Out>
HWY_INLINE void weigh_vectors(Count taps, const TapAt& tap_at, std::size_t x, Out* out,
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
  store_sums(sums, out + x, room);
}

/// Calls `weigh(vectors, x, room)` for each piece of a line, where `vectors` is a constant.
template <std::size_t Most, class Weigh>
HWY_INLINE void for_each_piece(std::size_t length, const Weigh& weigh) {
  constexpr std::size_t lanes = hn::MaxLanes(hn::ScalableTag<float>());
  std::size_t x = 0;
  for (; x + (Most * lanes) <= length; x += Most * lanes) weigh(constant<Most>, x, lanes);
  if (Most > 4 && x + (4 * lanes) <= length)
    weigh(constant<4>, std::exchange(x, x + (4 * lanes)), lanes);
  // Few sums wait for each other's latency, so the last vector goes with another if it can.
  for (; x + lanes < length; x += 2 * lanes) weigh(constant<2>, x, length - x - lanes);
  for (; x < length; x += lanes) weigh(constant<1>, x, length - x);
}

/// `out[x]` becomes the sum of `line[x] * weight` over `tap_at(0)` to `tap_at(taps - 1)`.
template <class TapAt, class Out>
void weighted_sum(std::size_t taps, TapAt tap_at, Out* out, std::size_t length) {
  // Eight sums at once cover the latency of two multiply-add units.
  for_each_piece<8>(length, [&](auto vectors, std::size_t x, std::size_t room)
                                HWY_ATTR { weigh_vectors<vectors>(taps, tap_at, x, out, room); });
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
