// Products of a few rows with a large matrix, which is read once, row by row.
#include "variants/matmul/variants.hpp"

#define EC_HIGHWAY_FILE "variants/matmul/few_rows.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

template <class T>
void clear(matrix_view<T> c) {
  if (c.stride == c.columns) c = {c.data, 1, c.rows * c.columns};
  for (std::size_t i = 0; i < c.rows; ++i) std::fill_n(c.row(i), c.columns, T{0});
}

/// Adds to a few rows of c the multiples of a few of b, which are a vector or longer.
template <std::size_t Rows, std::size_t Depth, class T>
HWY_INLINE void add_multiples(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  const hn::ScalableTag<T> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  hn::Vec<decltype(d)> factors[Rows][Depth];
  EC_LIB_UNROLLED
  for (std::size_t s = 0; s < Rows * Depth; ++s)
    factors[s / Depth][s % Depth] = hn::Set(d, a(s / Depth, s % Depth));
  const auto repeated = hn::FirstN(d, lanes - (c.columns % lanes));
  const auto step = [&](std::size_t j, auto is_last) HWY_ATTR {
    hn::Vec<decltype(d)> sums[Rows];
    EC_LIB_UNROLLED
    for (std::size_t r = 0; r < Rows; ++r) sums[r] = hn::LoadU(d, c.row(r) + j);
    EC_LIB_UNROLLED
    for (std::size_t k = 0; k < Depth; ++k) {
      auto row = hn::LoadU(d, b.row(k) + j);
      if constexpr (Rows > 1) keep_in_register(row);
      EC_LIB_UNROLLED
      for (std::size_t r = 0; r < Rows; ++r) sums[r] = hn::MulAdd(factors[r][k], row, sums[r]);
    }
    EC_LIB_UNROLLED
    for (std::size_t r = 0; r < Rows; ++r) {
      T* const at = c.row(r) + j;
      hn::StoreU(is_last ? hn::IfThenElse(repeated, hn::LoadU(d, at), sums[r]) : sums[r], d, at);
    }
  };
  // First, so that its loads do not wait for stores that they overlap.
  if (c.columns % lanes != 0) step(c.columns - lanes, std::true_type());
  for (std::size_t j = 0; j + lanes <= c.columns; j += lanes) step(j, std::false_type());
}

template <class T, std::size_t Rows>
void add_rows(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  // One row waits for memory, which serves four streams better than eight.
  constexpr std::size_t depth =
      std::min<std::size_t>(Rows == 1 ? 4 : 8, (vector_registers - Rows - 1) / Rows);
  std::size_t k = 0;
  for (; k + depth <= b.rows; k += depth)
    add_multiples<Rows, depth>(a.part(0, k, Rows, depth), b.part(k, 0, depth, b.columns), c);
  for (; k < b.rows; ++k)
    add_multiples<Rows, 1>(a.part(0, k, Rows, 1), b.part(k, 0, 1, b.columns), c);
}

template <class T>
void assign_rows(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  static constexpr std::array by_count{add_rows<T, 1>, add_rows<T, 2>, add_rows<T, 3>};
  // A band of b stays in the cache for all the rows.
  constexpr std::size_t band = 24;
  clear(c);
  for (std::size_t k = 0; k < b.rows; k += band) {
    const std::size_t depth = std::min(band, b.rows - k);
    for (std::size_t i = 0; i < c.rows; i += 3) {
      const std::size_t rows = std::min<std::size_t>(3, c.rows - i);
      by_count[rows - 1](a.part(i, k, rows, depth), b.part(k, 0, depth, b.columns),
                         c.part(i, 0, rows, c.columns));
    }
  }
}

template <class T>
void multiply_by_rows(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  const auto copies = admit_product(a, b, c);
  if (c.empty()) return;
  // A long sum is made in pieces, which rounds less.
  constexpr std::size_t piece = 264;
  const auto assign_piece = [&](std::size_t k, matrix_view<T> to) {
    const std::size_t depth = std::min(piece, b.rows - k);
    assign_rows(a.part(0, k, a.rows, depth), b.part(k, 0, depth, b.columns), to);
  };
  assign_piece(0, c);
  if (b.rows <= piece) return;
  const scratch<T> room(c.rows * c.columns);
  const matrix_view<T> part{room.data(), c.rows, c.columns};
  for (std::size_t k = piece; k < b.rows; k += piece) {
    assign_piece(k, part);
    for (std::size_t i = 0; i < c.rows; ++i) {
      for (std::size_t j = 0; j < c.columns; ++j) c(i, j) += part(i, j);
    }
  }
}

}  // namespace

#define EC_LIB_MATMUL_OF(T)                                                                \
  EC_HIGHWAY_VARIANT(matmul)                                                               \
  EC_REQUIRES(c.columns * sizeof(T) >= 768,                                                \
              c.rows <= 3 || (c.rows <= 9 && b.rows * b.columns * sizeof(T) > 1 << 22))    \
  EC_RANK(3)                                                                               \
  void matmul_few_rows(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) { \
    multiply_by_rows(a, b, c);                                                             \
  }
EC_LIB_MATMUL_OF(float)
EC_LIB_MATMUL_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
