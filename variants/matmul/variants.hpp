// The portable variants of ec::lib::matmul, and OpenBLAS.
#pragma once

#include <array>
#include <ec/lib/matmul.hpp>

#include "variants/common/bands.hpp"
#include "variants/matmul/openblas.hpp"

namespace ec::lib::detail {

template <class T>
[[gnu::always_inline]] inline void check_product(const matrix_view<const T>& a,
                                                 const matrix_view<const T>& b,
                                                 const matrix_view<T>& c) {
  check_view("matmul", "a", a);
  check_view("matmul", "b", b);
  check_view("matmul", "c", c);
  if (a.columns != b.rows || c.rows != a.rows || c.columns != b.columns) [[unlikely]] {
    refuse("matmul", "a {}x{} matrix times a {}x{} one does not make a {}x{} one",
           {a.rows, a.columns, b.rows, b.columns, c.rows, c.columns});
  }
}

template <class T>
[[nodiscard]] auto admit_product(matrix_view<const T>& a, matrix_view<const T>& b,
                                 matrix_view<T> c) {
  check_product(a, b, c);
  return std::array{keep_clear(a, c), keep_clear(b, c)};
}

template <class T>
inline constexpr std::size_t most_dot_columns = sizeof(T) == 4 ? 7 : 4;

/// Whether b is so narrow, and a so large, that vectors had better run along the depth.
template <class T>
bool suits_dots(matrix_view<const T> a, matrix_view<const T> b) {
  const std::size_t size = a.rows * a.columns;
  if (b.columns > most_dot_columns<T> || size < 96) return false;
  if (b.stride == 1) return a.columns >= (a.rows >= 32 ? 4 : 16);
  return a.rows > 4 * b.columns && size >= 512 &&
         a.columns >= std::max<std::size_t>(16, (b.columns <= 4 ? 8 : 24) * b.columns);
}

/// Loading a factor from the L2 cache takes about as long as four multiplications by it.
template <class T>
bool repays_threads(matrix_view<const T> a, matrix_view<const T> b) {
  return a.columns * ((a.rows * b.columns) + (4 * (a.rows + b.columns))) >= (1 << 22) / sizeof(T);
}

/// Each core sums a part of the depth.
template <class T>
void multiply_by_depth(context& ctx, matrix_view<const T> a, matrix_view<const T> b,
                       matrix_view<T> c) {
  const std::size_t parts = ctx.cores();
  const std::size_t pitch = round_up(c.rows * c.columns, 16);
  const scratch<T> sums(parts * pitch);
  const auto sum_of = [&](std::size_t part) { return packed_at(sums.data() + (part * pitch), c); };
  for_each_core(ctx, [&](std::size_t part) {
    const std::size_t k = a.columns * part / parts;
    const std::size_t depth = (a.columns * (part + 1) / parts) - k;
    matmul(a.part(0, k, a.rows, depth), b.part(k, 0, depth, b.columns), sum_of(part));
  });
  for (std::size_t part = 1; part < parts; ++part) {
    for (std::size_t i = 0; i < c.rows * c.columns; ++i) sums[i] += sums[(part * pitch) + i];
  }
  copy_rows(sum_of(0), c);
}

template <class T>
EC_VARIANT(matmul)
EC_REQUIRES(repays_threads(a, b), ec::cores(2))
EC_RANK(5)
void matmul_threads(context& ctx, matrix_view<const T> a, matrix_view<const T> b,
                    matrix_view<T> c) {
  const auto copies = admit_product(a, b, c);
  if (c.empty()) return;
  // Every core has all of one matrix, so that had better be the smallest.
  if (a.columns >= std::max(2 * c.rows, c.columns) && c.rows * c.columns <= 1 << 12) {
    multiply_by_depth(ctx, a, b, c);
  } else if (c.rows >= c.columns) {
    share_out(ctx, c.rows, [&](std::size_t i, std::size_t count) {
      matmul(a.part(i, 0, count, a.columns), b, c.part(i, 0, count, c.columns));
    });
  } else {
    share_out(ctx, c.columns, [&](std::size_t j, std::size_t count) {
      matmul(a, b.part(0, j, b.rows, count), c.part(0, j, c.rows, count));
    });
  }
}

template <class T>
EC_VARIANT(matmul)
EC_REQUIRES(a.rows* a.columns* b.columns >= 1 << 9, fits_blas(a), fits_blas(b), fits_blas(c),
            has_openblas())
void matmul_openblas(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  const auto copies = admit_product(a, b, c);
  openblas_product(a, b, c);
}

template <class T>
EC_VARIANT(matmul)
EC_REFERENCE
void matmul_portable(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  const auto copies = admit_product(a, b, c);
  for (std::size_t i = 0; i < c.rows && c.columns != 0; ++i) {
    std::fill_n(c.row(i), c.columns, T{0});
    for (std::size_t k = 0; k < a.columns; ++k) {
      const T factor = a(i, k);
      for (std::size_t j = 0; j < c.columns; ++j) c(i, j) += factor * b(k, j);
    }
  }
}

}  // namespace ec::lib::detail
