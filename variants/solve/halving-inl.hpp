// LU factorisation and triangular solves by halving, which leaves nearly all the work to matmul's
// blocked product.
#if defined(EC_LIB_SOLVE_HALVING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_SOLVE_HALVING_INL
#undef EC_LIB_SOLVE_HALVING_INL
#else
#define EC_LIB_SOLVE_HALVING_INL
#endif

#include "variants/matmul/product-inl.hpp"
#include "variants/solve/panel-inl.hpp"
#include "variants/solve/rows-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

/// Halving stops at this many rows or columns.
constexpr std::size_t leaf = 16;

inline std::size_t half_of(std::size_t n) { return round_up(n / 2, leaf); }

template <class T>
using subtracted_product = blocked_product<product_kind::subtracted, T>;

/// Replaces b by the x for which L x = b, where L is the lower triangle of `lu` with a unit
/// diagonal.
template <class T>
void substitute_forward(matrix_view<T> lu, matrix_view<T> b) {
  const std::size_t n = lu.rows;
  if (n <= leaf) {
    for (std::size_t i = 1; i < n; ++i) {
      reduce_row(b.row(i), lu.row(i), b.part(0, 0, i, b.columns), T{1});
    }
    return;
  }
  const std::size_t half = half_of(n);
  const matrix_view<T> top = b.part(0, 0, half, b.columns);
  const matrix_view<T> bottom = b.part(half, 0, n - half, b.columns);
  substitute_forward(lu.part(0, 0, half, half), top);
  subtracted_product<T>::run(lu.part(half, 0, n - half, half), top, bottom);
  substitute_forward(lu.part(half, half, n - half, n - half), bottom);
}

/// The same for U, the upper triangle with its diagonal.
template <class T>
void substitute_backward(matrix_view<T> lu, matrix_view<T> b) {
  const std::size_t n = lu.rows;
  if (n <= leaf) {
    for (std::size_t i = n; i-- != 0;) {
      const std::size_t below = n - i - 1;
      reduce_row(b.row(i), lu.row(i) + i + 1, b.part(below == 0 ? i : i + 1, 0, below, b.columns),
                 1 / lu(i, i));
    }
    return;
  }
  const std::size_t half = half_of(n);
  const matrix_view<T> top = b.part(0, 0, half, b.columns);
  const matrix_view<T> bottom = b.part(half, 0, n - half, b.columns);
  substitute_backward(lu.part(half, half, n - half, n - half), bottom);
  subtracted_product<T>::run(lu.part(0, half, half, n - half), bottom, top);
  substitute_backward(lu.part(0, 0, half, half), top);
}

/// Eliminates columns that have been factorised from some that lie to their right.
template <class T>
void eliminate_columns(matrix_view<T> lu, index_range done, index_range from) {
  const matrix_view<T> top = lu.part(done.first, from.first, done.count, from.count);
  const std::size_t below = lu.rows - done.end();
  substitute_forward(lu.part(done.first, done.first, done.count, done.count), top);
  subtracted_product<T>::run(lu.part(done.end(), done.first, below, done.count), top,
                             lu.part(done.end(), from.first, below, from.count));
}

template <class T>
void factorise_by_halves(matrix_view<T> lu, panel<T, leaf>& leaves, index_range columns) {
  if (columns.count <= leaf) return leaves.factorise(columns.first, columns.count);
  const index_range left{columns.first, half_of(columns.count)};
  const index_range right{left.end(), columns.count - left.count};
  factorise_by_halves(lu, leaves, left);
  eliminate_columns(lu, left, right);
  factorise_by_halves(lu, leaves, right);
}

/// These columns, from the diagonal down. The earlier ones have been eliminated from them. Rows are
/// exchanged in these alone.
template <class T>
void factorise_block(linear_system<T>& system, index_range block) {
  panel<T, leaf> leaves(system, block);
  factorise_by_halves(system.lu(), leaves, block);
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
