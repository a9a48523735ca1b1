// LU factorisation and triangular solves by halving, which leaves nearly all the work to matmul's
// blocked product.
#include <limits>

#include "variants/common/bands.hpp"
#include "variants/solve/elimination.hpp"

#define EC_HIGHWAY_FILE "variants/solve/simd.cpp"
#include <ec/highway_targets.hpp>

#include "variants/matmul/product-inl.hpp"
#include "variants/solve/panel-inl.hpp"
#include "variants/solve/rows-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// Halving stops at this many rows or columns.
constexpr std::size_t leaf = 16;

std::size_t half_of(std::size_t n) { return round_up(n / 2, leaf); }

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

template <class T>
class factoriser {
 public:
  factoriser(context& ctx, linear_system<T>& system)
      : ctx_(ctx), lu_(system.lu()), panel_(system) {}

  static void run(context& ctx, linear_system<T>& system) {
    factoriser(ctx, system).factorise(0, system.lu().rows);
  }

 private:
  /// These columns, from the diagonal down. The earlier ones have been eliminated from them.
  void factorise(std::size_t first, std::size_t count) {
    if (count <= leaf) return panel_.factorise(first, count);
    const std::size_t half = half_of(count);
    const std::size_t middle = first + half;
    const std::size_t below = lu_.rows - middle;
    factorise(first, half);
    const matrix_view<T> right = lu_.part(first, middle, half, count - half);
    const auto substitute = [&](std::size_t j, std::size_t columns) {
      substitute_forward(lu_.part(first, first, half, half), right.part(0, j, half, columns));
    };
    half < 64 ? substitute(0, right.columns) : share_out(ctx_, right.columns, substitute);
    product_on<product_kind::subtracted>(ctx_, lu_.part(middle, first, below, half), right,
                                         lu_.part(middle, middle, below, right.columns));
    factorise(middle, right.columns);
  }

  context& ctx_;
  matrix_view<T> lu_;
  panel<T, leaf> panel_;
};

template <class T>
void invert_in_strips(context& ctx, matrix_view<T> lu, matrix_view<T> out) {
  const std::size_t n = lu.rows;
  // Columns are independent, and the inverse of L is zero above its diagonal.
  const std::size_t strip = std::min<std::size_t>(128, round_up((n / ctx.cores() / 2) + 1, leaf));
  ctx.parallel_for((n + strip - 1) / strip, [&](std::size_t begin, std::size_t end) {
    for (std::size_t j = begin * strip; j < std::min(n, end * strip); j += strip) {
      const std::size_t columns = std::min(strip, n - j);
      set_identity(out.part(0, j, n, columns), j);
      substitute_forward(lu.part(j, j, n - j, n - j), out.part(j, j, n - j, columns));
      substitute_backward(lu, out.part(0, j, n, columns));
    }
  });
}

template <class T>
constexpr matrix_passes<T> in_vectors{copy_scaled<T>, factoriser<T>::run,
                                      substitute<T>,  substitute_transposed<T>,
                                      add_terms<T>,   invert_in_strips<T>};

template <class T>
solver<T> blocked_solver(context& ctx) {
  return {ctx, in_vectors<T>, in_vectors<double>};
}

}  // namespace

#define EC_LIB_SOLVE_OF(T)                                                                         \
  EC_HIGHWAY_VARIANT(solve)                                                                        \
  EC_REQUIRES(a.rows >= 256, ec::cores(2))                                                         \
  EC_RANK(1)                                                                                       \
  void solve_threads(context& ctx, matrix_view<const T> a, std::span<const T> b, std::span<T> x) { \
    blocked_solver<T>(ctx).solve(a, b, x);                                                         \
  }                                                                                                \
  EC_HIGHWAY_VARIANT(solve)                                                                        \
  EC_REQUIRES(a.rows > 8)                                                                          \
  void solve_blocked(matrix_view<const T> a, std::span<const T> b, std::span<T> x) {               \
    context alone;                                                                                 \
    blocked_solver<T>(alone).solve(a, b, x);                                                       \
  }                                                                                                \
  EC_HIGHWAY_VARIANT(inverse)                                                                      \
  EC_REQUIRES(a.rows >= 96, ec::cores(2))                                                          \
  EC_RANK(1)                                                                                       \
  void inverse_threads(context& ctx, matrix_view<const T> a, matrix_view<T> out) {                 \
    blocked_solver<T>(ctx).invert(a, out);                                                         \
  }                                                                                                \
  EC_HIGHWAY_VARIANT(inverse)                                                                      \
  EC_REQUIRES(a.rows > 8)                                                                          \
  void inverse_blocked(matrix_view<const T> a, matrix_view<T> out) {                               \
    context alone;                                                                                 \
    blocked_solver<T>(alone).invert(a, out);                                                       \
  }
EC_LIB_SOLVE_OF(float)
EC_LIB_SOLVE_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
