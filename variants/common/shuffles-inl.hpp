// Fixed rearrangements of lanes of 32 or 64 bits.
#if defined(EC_LIB_SHUFFLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_SHUFFLES_INL
#undef EC_LIB_SHUFFLES_INL
#else
#define EC_LIB_SHUFFLES_INL
#endif

#include <array>
#include <ec/lib/views.hpp>
#include <utility>

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

/// Lane i comes from `Sources[i]`, which counts through a and then b. Highway has no such
/// operation, and the compiler knows the best instruction for each pattern.
template <auto Sources, class V, std::size_t... Lane>
HWY_INLINE V shuffled(V a, V b, std::index_sequence<Lane...> /*lanes*/) {
  using word = std::conditional_t<sizeof(V) / sizeof...(Lane) == 4, float, double>;
  using raw [[gnu::vector_size(sizeof(V))]] = word;
  return __builtin_bit_cast(
      V, __builtin_shufflevector(__builtin_bit_cast(raw, a), __builtin_bit_cast(raw, b),
                                 Sources[Lane]...));
}

/// Adds each lane to the one `Gap` further on, and puts those of a and of b side by side.
template <std::size_t Gap, class D>
HWY_INLINE hn::Vec<D> add_pairs(D /*d*/, hn::Vec<D> a, hn::Vec<D> b) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  constexpr auto sources = [](std::size_t offset) {
    std::array<int, lanes> made{};
    for (std::size_t i = 0; i < lanes; ++i)
      made[i] = static_cast<int>(((i & Gap) != 0 ? lanes + i - Gap : i) + offset);
    return made;
  };
  constexpr std::make_index_sequence<lanes> all;
  return hn::Add(shuffled<sources(0)>(a, b, all), shuffled<sources(Gap)>(a, b, all));
}

/// Adds up the lanes of each of the vectors, whose number is a power of two. Together they take a
/// few operations each, however wide they are. Each group of as many as a vector has lanes leaves
/// its sums in its first vector; fewer spread theirs evenly over it.
template <class D, std::size_t Count, std::size_t Gap = hn::MaxLanes(D()) / 2>
HWY_INLINE void add_up_lanes([[maybe_unused]] D d, [[maybe_unused]] hn::Vec<D> (&vectors)[Count]) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  if constexpr (Gap != 0) {
    // So many vectors go into one, and so many of those are still apart.
    constexpr std::size_t group = std::min(Count, lanes);
    constexpr std::size_t apart = group * Gap / lanes;
    EC_LIB_UNROLLED
    for (std::size_t i = 0; i < Count; ++i) {
      if (i % group < std::max<std::size_t>(apart, 1))
        vectors[i] = add_pairs<Gap>(d, vectors[i], vectors[i + apart]);
    }
    add_up_lanes<D, Count, Gap / 2>(d, vectors);
  }
}

/// Of each of the vectors, which are spoiled.
template <class D, std::size_t Count>
HWY_INLINE std::array<hn::TFromD<D>, Count> sums_of_lanes(D d, hn::Vec<D> (&vectors)[Count]) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  add_up_lanes(d, vectors);
  hn::TFromD<D> all[std::max(Count, lanes)];
  EC_LIB_UNROLLED
  for (std::size_t i = 0; i < Count; i += lanes) hn::StoreU(vectors[i], d, all + i);
  std::array<hn::TFromD<D>, Count> sums;
  EC_LIB_UNROLLED
  for (std::size_t i = 0; i < Count; ++i) sums[i] = all[i * (std::size(all) / Count)];
  return sums;
}

/// In squares of four, or of as many as a vector holds. `to` may have more columns than it needs.
template <class From, class T>
void transpose(matrix_view<From> from, matrix_view<T> to) {
  const hn::CappedTag<T, 4> d;
  constexpr std::size_t side = hn::MaxLanes(d);
  constexpr std::make_index_sequence<side> lanes;
  const std::size_t rows = from.rows / side * side;
  const std::size_t columns = from.columns / side * side;
  for (std::size_t i = 0; i < rows; i += side) {
    for (std::size_t j = 0; j < columns; j += side) {
      hn::Vec<decltype(d)> v[side];
      const auto mix = [&]<auto Low, auto High>(std::size_t a, std::size_t b) HWY_ATTR {
        const auto low = shuffled<Low>(v[a], v[b], lanes);
        v[b] = shuffled<High>(v[a], v[b], lanes);
        v[a] = low;
      };
      EC_LIB_UNROLLED
      for (std::size_t k = 0; k < side; ++k) v[k] = hn::LoadU(d, from.row(i + k) + j);
      if constexpr (side == 2) {
        mix.template operator()<std::array{0, 2}, std::array{1, 3}>(0, 1);
      } else {
        EC_LIB_UNROLLED
        for (std::size_t k = 0; k < 4; k += 2)
          mix.template operator()<std::array{0, 4, 2, 6}, std::array{1, 5, 3, 7}>(k, k + 1);
        EC_LIB_UNROLLED
        for (std::size_t k = 0; k < 2; ++k)
          mix.template operator()<std::array{0, 1, 4, 5}, std::array{2, 3, 6, 7}>(k, k + 2);
      }
      EC_LIB_UNROLLED
      for (std::size_t k = 0; k < side; ++k) hn::StoreU(v[k], d, to.row(j + k) + i);
    }
  }
  for (std::size_t i = rows; i < from.rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) to(j, i) = from(i, j);
  }
  for (std::size_t j = columns; j < from.columns; ++j) {
    for (std::size_t i = 0; i < from.rows; ++i) to(j, i) = from(i, j);
  }
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
