// Products with a few columns, as a vector has: each element is a dot product along the vectors.
#include <bit>
#include <tuple>

#include "variants/matmul/variants.hpp"

#define EC_HIGHWAY_FILE "variants/matmul/dots.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/shuffles-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// The dot products of some rows of a with some of `across`. Without masks, those are a vector or
/// longer.
template <std::size_t Rows, std::size_t Columns, class D, class T>
HWY_INLINE void take_dots(D d, matrix_view<const T> a, matrix_view<const T> across,
                          matrix_view<T> c, bool adds) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  constexpr std::size_t count = Rows * Columns;
  constexpr bool is_widest = lanes == hn::MaxLanes(hn::ScalableTag<T>());
  // Eight sums at once cover the latency of two multiply-add units.
  constexpr std::size_t ways = is_widest ? std::max<std::size_t>(1, 8 / count) : 1;
  hn::Vec<D> sums[std::bit_ceil(count)];
  EC_LIB_UNROLLED
  for (auto& sum : sums) sum = hn::Zero(d);
  const std::size_t depth = a.columns;
  // The last vector is masked, or overlaps the one before. Lanes that have been taken already are
  // then cleared in both factors, since one may be infinite.
  const auto is_new =
      has_masks ? hn::FirstN(d, depth % lanes) : hn::Not(hn::FirstN(d, lanes - (depth % lanes)));
  const auto step = [&](auto& into, std::size_t k, auto is_last) HWY_ATTR {
    const auto load = [&](const T* from) HWY_ATTR {
      if constexpr (is_last && has_masks) return hn::MaskedLoad(is_new, d, from + k);
      auto v = hn::LoadU(d, from + k);
      if constexpr (count > 1) keep_in_register(v);
      return is_last ? hn::IfThenElseZero(is_new, v) : v;
    };
    hn::Vec<D> factors[Columns];
    EC_LIB_UNROLLED
    for (std::size_t j = 0; j < Columns; ++j) factors[j] = load(across.row(j));
    EC_LIB_UNROLLED
    for (std::size_t r = 0; r < Rows; ++r) {
      const auto row = load(a.row(r));
      EC_LIB_UNROLLED
      for (std::size_t j = 0; j < Columns; ++j)
        into[(r * Columns) + j] = hn::MulAdd(row, factors[j], into[(r * Columns) + j]);
    }
  };
  const std::size_t odd = depth % lanes;
  const std::size_t whole = depth - odd;
  std::size_t k = 0;
  if (ways > 1 && whole >= ways * lanes) {
    hn::Vec<D> more[ways][count];
    EC_LIB_UNROLLED
    for (std::size_t s = 0; s < ways * count; ++s) more[s / count][s % count] = hn::Zero(d);
    for (; k + (ways * lanes) <= whole; k += ways * lanes) {
      EC_LIB_UNROLLED
      for (std::size_t w = 0; w < ways; ++w) step(more[w], k + (w * lanes), std::false_type());
    }
    EC_LIB_UNROLLED
    for (std::size_t s = 0; s < ways * count; ++s)
      sums[s % count] = hn::Add(sums[s % count], more[s / count][s % count]);
  }
  for (; k < whole; k += lanes) step(sums, k, std::false_type());
  if (odd != 0) step(sums, has_masks ? whole : depth - lanes, std::true_type());
  const auto totals = sums_of_lanes(d, sums);
  EC_LIB_UNROLLED
  for (std::size_t s = 0; s < count; ++s) {
    T& to = c(s / Columns, s % Columns);
    to = adds ? to + totals[s] : totals[s];
  }
}

template <class D, std::size_t Columns, class T = hn::TFromD<D>>
HWY_NOINLINE void take_columns(const matrix_view<const T>& left, const matrix_view<const T>& right,
                               const matrix_view<T>& result, bool adds) {
  constexpr std::size_t rows = Columns == 1 ? 8 : vector_registers == 32 || Columns == 2 ? 4 : 2;
  const auto [a, across, c] = std::tuple(left, right, result);
  std::size_t i = 0;
  for (; i + rows <= a.rows; i += rows)
    take_dots<rows, Columns>(D(), a.part(i, 0, rows, a.columns), across,
                             c.part(i, 0, rows, Columns), adds);
  for (; i < a.rows; ++i)
    take_dots<1, Columns>(D(), a.part(i, 0, 1, a.columns), across, c.part(i, 0, 1, Columns), adds);
}

/// For rows that fit in a masked vector, and a packed result. Returns how many are done.
template <class D, class T>
HWY_NOINLINE std::size_t take_short_rows(D d, const matrix_view<const T> a, const T* x, T* out) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  const auto in_row = hn::FirstN(d, a.columns);
  const auto factors = hn::MaskedLoad(in_row, d, x);
  const T* row = a.data;
  for (std::size_t i = 0; i + lanes <= a.rows; i += lanes) {
    hn::Vec<D> terms[lanes];
    EC_LIB_UNROLLED
    for (std::size_t r = 0; r < lanes; ++r)
      terms[r] = hn::MulAdd(hn::MaskedLoad(in_row, d, row + (r * a.stride)), factors, hn::Zero(d));
    add_up_lanes(d, terms);
    hn::StoreU(terms[0], d, out + i);
    row += lanes * a.stride;
  }
  return a.rows / lanes * lanes;
}

template <class T>
HWY_INLINE void multiply_by_dots(matrix_view<const T>& a, matrix_view<const T>& b,
                                 matrix_view<T>& c) {
  const auto copies = admit_product(a, b, c);
  if (c.empty()) return;
  using tag = hn::ScalableTag<T>;
  // A long sum is made in pieces, which rounds less. The last takes what is left over.
  const auto depth_at = [&](std::size_t k, std::size_t piece) {
    return b.rows - k <= piece + 16 ? b.rows - k : piece;
  };
  if (b.stride == 1) {
    if constexpr (has_masks) {
      if (c.stride == 1 && b.rows <= hn::Lanes(tag())) {
        with_tag_for(tag(), b.rows, [&](auto d) HWY_ATTR {
          const std::size_t done = take_short_rows(d, a, b.data, c.data);
          a = a.part(done, 0, a.rows - done, a.columns);
          c = c.part(done, 0, a.rows, 1);
        });
      }
    }
    // A row that is taken alone has eight sums.
    for (std::size_t k = 0, depth = 0; k < b.rows; k += depth) {
      depth = depth_at(k, 256 * hn::Lanes(tag()) * (a.rows < 8 ? 8 : 1));
      with_tag_for(tag(), depth, [&]<class D>(D) HWY_ATTR {
        if constexpr (hn::MaxLanes(D()) * sizeof(T) >= 16)
          take_columns<D, 1>(a.part(0, k, a.rows, depth), {b.data + k, 1, depth}, c, k != 0);
      });
    }
    return;
  }
  static constexpr std::array by_count{take_columns<tag, 1>, take_columns<tag, 2>,
                                       take_columns<tag, 3>, take_columns<tag, 4>};
  // The transpose of a piece of b stays in the L1 cache, and so does a band of a for all of it.
  constexpr std::size_t pitch = (2048 / sizeof(T)) + 16;
  alignas(64) T room[most_dot_columns<T> * pitch];
  const std::size_t band = b.columns <= 4 ? a.rows : 8;
  for (std::size_t k = 0, depth = 0; k < b.rows; k += depth) {
    depth = depth_at(k, pitch - 16);
    const matrix_view<T> across{room, b.columns, depth, pitch};
    transpose(b.part(k, 0, depth, b.columns), across);
    for (std::size_t i = 0; i < a.rows; i += band) {
      const std::size_t rows = std::min(band, a.rows - i);
      for (std::size_t j = 0; j < b.columns; j += 4) {
        const std::size_t columns = std::min<std::size_t>(4, b.columns - j);
        by_count[columns - 1](a.part(i, k, rows, depth), across.part(j, 0, columns, depth),
                              c.part(i, j, rows, columns), k != 0);
      }
    }
  }
}

}  // namespace

#define EC_LIB_MATMUL_OF(T)                                                            \
  EC_HIGHWAY_VARIANT(matmul)                                                           \
  EC_REQUIRES(suits_dots(a, b))                                                        \
  EC_RANK(3)                                                                           \
  void matmul_dots(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) { \
    multiply_by_dots(a, b, c);                                                         \
  }
EC_LIB_MATMUL_OF(float)
EC_LIB_MATMUL_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
