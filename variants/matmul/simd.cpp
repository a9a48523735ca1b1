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

/// Columns `first` to `end` of c, in strips of rows, straight from the factors. The last strip
/// and the last vector overlap the ones before, which is simpler than masking them.
template <std::size_t Vectors, std::size_t Rows = 4, class D, class T>
void direct_columns(D d, matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c,
                    std::size_t first, std::size_t end) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  if constexpr (Vectors > 1) {
    if (end - first <= (Vectors - 1) * lanes) {
      return direct_columns<Vectors - 1>(d, a, b, c, first, end);
    }
  } else if constexpr (Rows == 4) {
    // Eight sums at once cover the latency of two multiply-add units.
    if (c.rows >= 8) return direct_columns<1, 8>(d, a, b, c, first, end);
  }
  const auto start = [=](std::size_t v) {
    return v + 1 < Vectors ? first + (v * lanes) : end - lanes;
  };
  for (std::size_t next = 0; next < c.rows; next += Rows) {
    const std::size_t i = std::min(next, c.rows - Rows);
    // A long sum is made in pieces, which rounds less.
    constexpr std::size_t piece = 256;
    std::size_t k = 0;
    do {
      const bool is_first = k == 0;
      hn::Vec<D> sums[Rows * Vectors];
      EC_LIB_UNROLLED
      for (auto& sum : sums) sum = hn::Zero(d);
      for (const std::size_t last = std::min(k + piece, a.columns); k < last; ++k) {
        EC_LIB_UNROLLED
        for (std::size_t s = 0; s < Rows * Vectors; ++s) {
          sums[s] = hn::MulAdd(hn::Set(d, a(i + (s / Vectors), k)),
                               hn::LoadU(d, b.row(k) + start(s % Vectors)), sums[s]);
        }
      }
      const auto place = [&](std::size_t s) {
        return c.row(i + (s / Vectors)) + start(s % Vectors);
      };
      if (!is_first) {
        EC_LIB_UNROLLED
        for (std::size_t s = 0; s < Rows * Vectors; ++s)
          sums[s] = hn::Add(sums[s], hn::LoadU(d, place(s)));
      }
      EC_LIB_UNROLLED
      for (std::size_t s = 0; s < Rows * Vectors; ++s) hn::StoreU(sums[s], d, place(s));
    } while (k < a.columns);
  }
}

/// With the widest vectors that fit in a row of c.
template <class D, class T>
void direct_product(D d, matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  if constexpr (lanes > 1) {
    if (c.columns < lanes) return direct_product(hn::Half<D>(), a, b, c);
  }
  constexpr bool is_widest = lanes == hn::MaxLanes(hn::ScalableTag<T>());
  constexpr std::size_t vectors = !is_widest ? 2 : vector_registers == 32 ? 4 : 3;
  for (std::size_t j = 0; j < c.columns; j += vectors * lanes) {
    direct_columns<vectors>(d, a, b, c, j, std::min(c.columns, j + (vectors * lanes)));
  }
}

template <class T>
void multiply_directly(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  const auto copies = admit_product(a, b, c);
  direct_product(hn::ScalableTag<T>(), a, b, c);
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
  EC_REQUIRES(c.rows <= 8, c.columns <= 8, a.columns <= 32)                                      \
  EC_RANK(3)                                                                                     \
  void matmul_small(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {          \
    multiply_small(a, b, c);                                                                     \
  }                                                                                              \
  EC_HIGHWAY_VARIANT(matmul)                                                                     \
  EC_REQUIRES(c.rows >= 4,                                                                       \
              b.rows * b.columns <= (1 << 17) / sizeof(T) || (c.rows <= 16 && c.columns <= 16))  \
  EC_RANK(2)                                                                                     \
  void matmul_direct(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {         \
    multiply_directly(a, b, c);                                                                  \
  }                                                                                              \
  template void matmul_blocked<256>(matrix_view<const T>, matrix_view<const T>, matrix_view<T>); \
  template void matmul_blocked<128>(matrix_view<const T>, matrix_view<const T>, matrix_view<T>);
EC_LIB_MATMUL_OF(float)
EC_LIB_MATMUL_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
