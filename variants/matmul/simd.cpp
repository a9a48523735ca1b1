#include <bit>
#include <limits>

#include "variants/matmul/variants.hpp"

#define EC_HIGHWAY_FILE "variants/matmul/simd.cpp"
#include <ec/highway_targets.hpp>

#include "variants/matmul/product-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// For a b of so many columns. A row is a few vectors, of which the last may overlap the one
/// before. Nothing is stored until all has been read, so c may overlap a and b.
template <class T, std::size_t Columns>
void small_product(const matrix_view<const T>& a, const matrix_view<const T>& b,
                   const matrix_view<T>& c) {
  const hn::CappedTag<T, std::bit_floor(Columns)> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  constexpr std::size_t vectors = (Columns + lanes - 1) / lanes;
  const auto start = [](std::size_t v) { return std::min(v * lanes, Columns - lanes); };
  const auto multiply = [&](auto rows, auto depth) {
    hn::Vec<decltype(d)> sums[8][vectors];
    for (std::size_t i = 0; i < rows; ++i) {
      EC_LIB_UNROLLED
      for (std::size_t v = 0; v < vectors; ++v) {
        auto sum = hn::Zero(d);
        for (std::size_t k = 0; k < depth; ++k) {
          sum = hn::MulAdd(hn::Set(d, a(i, k)), hn::LoadU(d, b.row(k) + start(v)), sum);
        }
        sums[i][v] = sum;
      }
    }
    T* const out = c.data;
    const std::size_t stride = c.stride;
    for (std::size_t i = 0; i < rows; ++i) {
      EC_LIB_UNROLLED
      for (std::size_t v = 0; v < vectors; ++v)
        hn::StoreU(sums[i][v], d, out + (i * stride) + start(v));
    }
  };
  // For square matrices every loop has a constant count.
  constexpr std::integral_constant<std::size_t, Columns> side;
  a.rows == side&& b.rows == side ? multiply(side, side) : multiply(a.rows, b.rows);
}

template <class T>
HWY_INLINE void multiply_small(const matrix_view<const T>& a, const matrix_view<const T>& b,
                               const matrix_view<T>& c) {
  static constexpr std::array by_columns{
      small_product<T, 1>, small_product<T, 2>, small_product<T, 3>, small_product<T, 4>,
      small_product<T, 5>, small_product<T, 6>, small_product<T, 7>, small_product<T, 8>};
  check_product(a, b, c);
  if (c.columns != 0) by_columns[c.columns - 1](a, b, c);
}

}  // namespace

template <std::size_t Depth, class T>
EC_HIGHWAY_VARIANT(matmul)
EC_TUNE(Depth, 256, 128)
EC_REQUIRES(a.columns != 0)
EC_RANK(1)
void matmul_blocked(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  const auto copies = admit_product(a, b, c);
  blocked_product<product_kind::assigned, T, Depth>::run(a, b, c);
}

#define EC_LIB_MATMUL_OF(T)                                                                      \
  EC_HIGHWAY_VARIANT(matmul)                                                                     \
  EC_REQUIRES(c.rows <= 8, c.columns <= 8,                                                       \
              c.rows * a.columns <= 8 || (c.rows == c.columns && a.columns == c.columns))        \
  EC_RANK(4)                                                                                     \
  void matmul_small(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {          \
    multiply_small(a, b, c);                                                                     \
  }                                                                                              \
  template void matmul_blocked<256>(matrix_view<const T>, matrix_view<const T>, matrix_view<T>); \
  template void matmul_blocked<128>(matrix_view<const T>, matrix_view<const T>, matrix_view<T>);
EC_LIB_MATMUL_OF(float)
EC_LIB_MATMUL_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
