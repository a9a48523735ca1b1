// Products straight from the factors, where one of the sides is too short to repay packing.
#include "variants/matmul/variants.hpp"

#define EC_HIGHWAY_FILE "variants/matmul/direct.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// The product of a piece of the depth, for columns that fit in registers. The last vector of a
/// row is masked, or else overlaps the one before.
template <class D, std::size_t Vectors>
class strip {
  using value = hn::TFromD<D>;

  static constexpr std::size_t lanes = hn::MaxLanes(D());
  static constexpr std::size_t most_rows =
      std::min<std::size_t>(8, (vector_registers - Vectors - 1) / Vectors);

 public:
  /// For as many strips as `c` has beside it, which go row by row.
  static HWY_NOINLINE void multiply(const matrix_view<const value>& a, const value* b,
                                    std::size_t b_stride, const matrix_view<value>& c,
                                    std::size_t strips, bool adds) {
    std::size_t i = 0;
    const auto take = [&](auto rows) HWY_ATTR {
      for (std::size_t j = 0; j < strips * c.columns; j += c.columns)
        tile<rows>(a, b + j, b_stride, c.part(0, j, c.rows, c.columns), i, adds);
      i += rows;
    };
    while (c.rows - i >= most_rows) take(constant<most_rows>);
    if (most_rows > 4 && c.rows - i >= 4) take(constant<4>);
    if (c.rows - i == 3) take(constant<3>);
    if (c.rows - i == 2) take(constant<2>);
    if (c.rows - i == 1) take(constant<1>);
  }

 private:
  template <std::size_t Rows>
  static HWY_INLINE void tile(const matrix_view<const value> a, const value* b,
                              std::size_t b_stride, const matrix_view<value> c, std::size_t i,
                              bool adds) {
    const D d;
    const auto in_last = hn::FirstN(d, c.columns - ((Vectors - 1) * lanes));
    const auto start = [&](std::size_t v) {
      return has_masks || v + 1 < Vectors ? v * lanes : c.columns - lanes;
    };
    const auto load = [&](const value* row, std::size_t v) HWY_ATTR {
      return has_masks && v + 1 == Vectors ? hn::MaskedLoad(in_last, d, row + start(v))
                                           : hn::LoadU(d, row + start(v));
    };
    // Eight sums at once cover the latency of two multiply-add units.
    constexpr std::size_t count = Rows * Vectors;
    constexpr std::size_t ways = count <= 2 ? 4 : count <= 4 ? 2 : 1;
    hn::Vec<D> sums[ways * count];
    EC_LIB_UNROLLED
    for (auto& sum : sums) sum = hn::Zero(d);
    const auto step = [&](std::size_t way, const value* column) HWY_ATTR {
      hn::Vec<D> row[Vectors];
      EC_LIB_UNROLLED
      for (std::size_t v = 0; v < Vectors; ++v) row[v] = load(b, v);
      EC_LIB_UNROLLED
      for (std::size_t s = 0; s < count; ++s) {
        auto& sum = sums[(way * count) + s];
        sum = hn::MulAdd(hn::Set(d, column[s / Vectors * a.stride]), row[s % Vectors], sum);
      }
      b += b_stride;
    };
    const value* column = a.row(i);
    const value* const end = column + a.columns;
    for (; ways > 1 && end - column >= std::ptrdiff_t{ways}; column += ways) {
      EC_LIB_UNROLLED
      for (std::size_t way = 0; way < ways; ++way) step(way, column + way);
    }
    for (; column != end; ++column) step(0, column);
    EC_LIB_UNROLLED
    for (std::size_t s = count; s < ways * count; ++s)
      sums[s % count] = hn::Add(sums[s % count], sums[s]);
    if (adds) {
      EC_LIB_UNROLLED
      for (std::size_t s = 0; s < count; ++s)
        sums[s] = hn::Add(sums[s], load(c.row(i + (s / Vectors)), s % Vectors));
    }
    EC_LIB_UNROLLED
    for (std::size_t s = 0; s < count; ++s) {
      value* const to = c.row(i + (s / Vectors)) + start(s % Vectors);
      has_masks && (s + 1) % Vectors == 0 ? hn::BlendedStore(sums[s], in_last, d, to)
                                          : hn::StoreU(sums[s], d, to);
    }
  }
};

template <class D, class T>
HWY_INLINE void multiply_in_strips(D /*d*/, const matrix_view<const T>& a,
                                   const matrix_view<const T>& b, const matrix_view<T>& c) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  constexpr bool is_widest = lanes == hn::MaxLanes(hn::ScalableTag<T>());
  constexpr std::size_t most = !is_widest               ? (has_masks || lanes == 1 ? 1 : 2)
                               : vector_registers == 32 ? 4
                                                        : 3;
  static constexpr auto by_vectors = []<std::size_t... V>(std::index_sequence<V...>) {
    return std::array{strip<D, V + 1>::multiply...};
  }(std::make_index_sequence<most>());
  const std::size_t vectors = (c.columns + lanes - 1) / lanes;
  // A long sum is made in pieces, which rounds less.
  constexpr std::size_t longest = 256;
  if (vectors <= most && a.columns <= longest)
    return by_vectors[vectors - 1](a, b.data, b.stride, c, 1, false);

  // A piece of b stays in the cache for all the rows. One band and a small b need no care.
  constexpr std::size_t band = 48;
  std::size_t piece = longest;
  const bool is_near = c.rows <= band && b.rows * b.columns * sizeof(T) <= 1 << 19;
  while (!is_near && piece > 16 && piece * b.columns * sizeof(T) > 1 << 16 &&
         piece * piece >= 4 * a.columns)
    piece /= 2;
  // Where writing c is much of the work, that goes along its rows.
  const bool goes_along = a.columns <= std::min<std::size_t>(24, c.rows);
  for (std::size_t k = 0, depth = 0; k < a.columns; k += depth) {
    depth = a.columns - k < piece + (piece / 4) ? a.columns - k : piece;
    for (std::size_t i = 0; i < c.rows; i += band) {
      const std::size_t rows = std::min(band, c.rows - i);
      const matrix_view<const T> left = a.part(i, k, rows, depth);
      for (std::size_t v = 0, taken = 0; v < vectors; v += taken) {
        // The last strip is never one vector alone.
        const std::size_t left_over = vectors - v;
        const std::size_t wide = left_over == most + 1 ? most - 1 : std::min(most, left_over);
        const std::size_t strips = goes_along && left_over > most + 1 ? (left_over - 2) / most : 1;
        const std::size_t j = v * lanes;
        by_vectors[wide - 1](left, b.row(k) + j, b.stride,
                             c.part(i, j, rows, std::min(wide * lanes, c.columns - j)), strips,
                             k != 0);
        taken = strips * wide;
      }
    }
  }
}

template <class T>
HWY_INLINE void multiply_directly(matrix_view<const T>& a, matrix_view<const T>& b,
                                  matrix_view<T>& c) {
  const auto copies = admit_product(a, b, c);
  if (c.empty()) return;
  // A few columns past the last whole vector would cost as much as another.
  constexpr std::size_t lanes = hn::MaxLanes(hn::ScalableTag<T>());
  const std::size_t odd = c.columns % lanes;
  if (odd != 0 && odd <= lanes / 4 && c.columns > lanes && a.columns >= 48 && a.rows >= 32) {
    c.columns = b.columns -= odd;
    matmul(a, {b.data + b.columns, b.rows, odd, b.stride},
           {c.data + c.columns, c.rows, odd, c.stride});
  }
  with_tag_for(hn::ScalableTag<T>(), c.columns,
               [&](auto d) HWY_ATTR { multiply_in_strips(d, a, b, c); });
}

}  // namespace

#define EC_LIB_MATMUL_OF(T)                                                              \
  EC_HIGHWAY_VARIANT(matmul)                                                             \
  EC_REQUIRES(a.columns != 0, c.rows < 48 || c.columns <= 224 || a.columns <= 8)         \
  EC_RANK(2)                                                                             \
  void matmul_direct(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) { \
    multiply_directly(a, b, c);                                                          \
  }
EC_LIB_MATMUL_OF(float)
EC_LIB_MATMUL_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
