// The blocked matrix product that matmul, solve and floyd_warshall share.
//
// A block of b is packed to stay in the L2 cache, and a strip of a to stay in L1. A tile of c is
// summed in registers, and the tiles go along the rows of c, which the prefetcher follows.
#if defined(EC_LIB_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_PRODUCT_INL
#undef EC_LIB_PRODUCT_INL
#else
#define EC_LIB_PRODUCT_INL
#endif

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

enum class product_kind {
  /// c = a b, where a has a column or more.
  assigned,
  /// c = c - a b
  subtracted,
  /// c(i, j) = the least of itself and each a(i, k) + b(k, j). Here c may overlap a and b.
  shortest,
};

template <product_kind Kind, class T, std::size_t Depth = 256>
class blocked_product {
  using tag = hn::ScalableTag<T>;
  using vector = hn::Vec<tag>;

  static constexpr std::size_t lanes = hn::MaxLanes(tag());
  static constexpr std::size_t tile_rows = 6;
  /// With a row of b and an element of a, the tile fills 15 of 16 registers, or 29 of 32.
  static constexpr std::size_t tile_vectors = vector_registers / 8;
  static constexpr std::size_t tile_columns = tile_vectors * lanes;
  static constexpr std::size_t block_depth = Depth;
  /// CPUs with the widest vectors have the larger L2 caches.
  static constexpr std::size_t block_columns = (lanes * sizeof(T) == 64 ? 2048 : 1024) / sizeof(T);

 public:
  static void run(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
    if (c.empty()) return;
    const scratch<T> packed(std::min(a.columns, block_depth) *
                            round_up(std::min(c.columns, block_columns), tile_columns));
    for (std::size_t k = 0; k < a.columns; k += block_depth) {
      const std::size_t depth = std::min(block_depth, a.columns - k);
      for (std::size_t j = 0; j < c.columns; j += block_columns) {
        const std::size_t columns = std::min(block_columns, c.columns - j);
        pack(b.part(k, j, depth, columns), packed.data());
        multiply_block(a.part(0, k, a.rows, depth), packed.data(), c.part(0, j, c.rows, columns),
                       Kind == product_kind::assigned && k == 0);
      }
    }
  }

 private:
  /// Into panels a tile wide, each with its rows end to end.
  static void pack(matrix_view<const T> b, T* packed) {
    const tag d;
    const std::size_t whole = b.columns / tile_columns * tile_columns;
    for (std::size_t k = 0; k < b.rows; ++k) {
      T* to = packed + (k * tile_columns);
      for (std::size_t j = 0; j < whole; j += tile_columns, to += b.rows * tile_columns) {
        EC_LIB_UNROLLED
        for (std::size_t v = 0; v < tile_columns; v += lanes) {
          hn::Store(hn::LoadU(d, b.row(k) + j + v), d, to + v);
        }
      }
      if (whole == b.columns) continue;
      for (std::size_t v = 0; v < tile_columns; v += lanes) hn::Store(hn::Zero(d), d, to + v);
      std::memcpy(to, b.row(k) + whole, (b.columns - whole) * sizeof(T));
    }
  }

  static void multiply_block(matrix_view<const T> a, const T* packed, matrix_view<T> c,
                             bool overwrites) {
    // Not a power of two apart, so that the rows fall in different sets of the cache.
    alignas(64) T strip[tile_rows][block_depth + 16];
    for (std::size_t i = 0; i < c.rows; i += tile_rows) {
      const std::size_t rows = std::min(tile_rows, c.rows - i);
      for (std::size_t r = 0; r < tile_rows; ++r) {
        std::memcpy(strip[r], a.row(i + std::min(r, rows - 1)), a.columns * sizeof(T));
      }
      // Each tile asks for one row of the next strip.
      std::size_t ahead = i + tile_rows;
      for (std::size_t j = 0; j < c.columns; j += tile_columns) {
        if (ahead < std::min(c.rows, i + (2 * tile_rows))) prefetch(a.row(ahead++), a.columns);
        const matrix_view<T> tile = c.part(i, j, rows, std::min(tile_columns, c.columns - j));
        if (rows <= 2) {
          multiply_tile<2>(strip, packed + (j * a.columns), a.columns, tile, overwrites);
        } else if (rows <= 4) {
          multiply_tile<4>(strip, packed + (j * a.columns), a.columns, tile, overwrites);
        } else {
          multiply_tile<6>(strip, packed + (j * a.columns), a.columns, tile, overwrites);
        }
      }
    }
  }

  static HWY_INLINE void prefetch(const T* from, std::size_t count) {
    for (std::size_t at = 0; at < count; at += 64 / sizeof(T)) __builtin_prefetch(from + at);
  }

  /// With as few vectors as cover the tile.
  template <std::size_t Rows, std::size_t Vectors = tile_vectors>
  static HWY_INLINE void multiply_tile(const T (&strip)[tile_rows][block_depth + 16],
                                       const T* panel, std::size_t depth, matrix_view<T> c,
                                       bool overwrites) {
    constexpr std::size_t width = Vectors * lanes;
    if constexpr (Vectors > 1) {
      if (c.columns <= width - lanes)
        return multiply_tile<Rows, Vectors - 1>(strip, panel, depth, c, overwrites);
    }
    if (c.rows == Rows && c.columns == width) {
      return multiply_whole_tile<Rows, Vectors>(strip, panel, depth, c.data, c.stride, overwrites);
    }
    T whole[Rows * width] = {};
    const matrix_view<T> edge{whole, c.rows, c.columns, width};
    if (!overwrites) copy_rows(c, edge);
    multiply_whole_tile<Rows, Vectors>(strip, panel, depth, whole, width, overwrites);
    copy_rows(edge, c);
  }

  template <std::size_t Rows, std::size_t Vectors>
  static HWY_NOINLINE void multiply_whole_tile(const T (&strip)[tile_rows][block_depth + 16],
                                               const T* panel, std::size_t depth, T* c,
                                               std::size_t stride, bool overwrites) {
    const tag d;
    constexpr T neutral = Kind == product_kind::shortest ? std::numeric_limits<T>::infinity() : 0;
    vector sums[Rows][Vectors];
    EC_LIB_UNROLLED
    for (std::size_t r = 0; r < Rows; ++r) {
      prefetch(c + (r * stride), Vectors * lanes);
      __builtin_prefetch(c + (r * stride) + (Vectors * lanes) - 1);
      EC_LIB_UNROLLED
      for (vector& sum : sums[r]) sum = hn::Set(d, neutral);
    }
#pragma GCC unroll 2
    for (std::size_t k = 0; k < depth; ++k, panel += tile_columns) {
      vector row[Vectors];
      EC_LIB_UNROLLED
      for (std::size_t v = 0; v < Vectors; ++v) row[v] = hn::Load(d, panel + (v * lanes));
      EC_LIB_UNROLLED
      for (std::size_t r = 0; r < Rows; ++r) {
        const vector factor = hn::Set(d, strip[r][k]);
        EC_LIB_UNROLLED
        for (std::size_t v = 0; v < Vectors; ++v) {
          sums[r][v] = Kind == product_kind::shortest ? hn::Min(sums[r][v], hn::Add(factor, row[v]))
                                                      : hn::MulAdd(factor, row[v], sums[r][v]);
        }
      }
    }
    EC_LIB_UNROLLED
    for (std::size_t r = 0; r < Rows; ++r) {
      EC_LIB_UNROLLED
      for (std::size_t v = 0; v < Vectors; ++v) {
        T* at = c + (r * stride) + (v * lanes);
        hn::StoreU(overwrites ? sums[r][v] : joined(hn::LoadU(d, at), sums[r][v]), d, at);
      }
    }
  }

  static HWY_INLINE vector joined(vector before, vector sum) {
    if constexpr (Kind == product_kind::shortest) return hn::Min(before, sum);
    return Kind == product_kind::subtracted ? hn::Sub(before, sum) : hn::Add(before, sum);
  }
};

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
