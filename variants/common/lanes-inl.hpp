// What the vector variants share. Like Highway's own -inl.h files, it is read once for each target.
#if defined(EC_LIB_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_LANES_INL
#undef EC_LIB_LANES_INL
#else
#define EC_LIB_LANES_INL
#endif

#include <hwy/highway.h>

#include <cstring>

// One lane gains nothing over the references, and scalable vectors cannot be put in arrays.
#undef EC_LIB_HAS_VECTORS
#define EC_LIB_HAS_VECTORS (HWY_TARGET != HWY_SCALAR && !HWY_HAVE_SCALABLE)

/// Before a loop with a constant count, so that the arrays that it indexes live in registers.
#define EC_LIB_UNROLLED _Pragma("GCC unroll 1024")

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t vector_registers = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 16 : 32;

template <std::size_t Count>
inline constexpr std::integral_constant<std::size_t, Count> constant{};

/// Whether part of a vector is loaded or stored as cheaply as a whole one.
constexpr bool has_masks = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;

/// Calls `use` with the tag that best covers so many lanes: with masks the narrowest that holds
/// them, and otherwise the widest that they fill.
template <class D, class Use>
HWY_INLINE void with_tag_for(D d, std::size_t count, const Use& use) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  if constexpr (lanes * sizeof(hn::TFromD<D>) > (has_masks ? 16 : sizeof(hn::TFromD<D>))) {
    if (has_masks ? count <= lanes / 2 : count < lanes)
      return with_tag_for(hn::Half<D>(), count, use);
  }
  use(d);
}

/// Or g++ would load it again for each use, and a load that crosses a cache line counts twice.
template <class Vector>
HWY_INLINE void keep_in_register([[maybe_unused]] Vector& v) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  asm("" : "+v"(v.raw));
#endif
}

/// Stores the whole vector, or its first `room` lanes if those are fewer.
template <class D>
HWY_INLINE void store_within(D d, hn::Vec<D> v, hn::TFromD<D>* to, std::size_t room) {
  if (HWY_LIKELY(room >= hn::Lanes(d))) return hn::StoreU(v, d, to);
  if (has_masks) return hn::BlendedStore(v, hn::FirstN(d, room), d, to);
  hn::TFromD<D> lanes[hn::MaxLanes(D())];
  hn::StoreU(v, d, lanes);
  std::memcpy(to, lanes, room * sizeof *to);
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
