// The vector variants of solve and inverse, and how they divide a matrix among the cores.
#include <atomic>
#include <limits>
#include <thread>

#include "variants/common/bands.hpp"
#include "variants/solve/elimination.hpp"

#define EC_HIGHWAY_FILE "variants/solve/simd.cpp"
#include <ec/highway_targets.hpp>

#include "variants/solve/halving-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// Each core takes the next block of columns, eliminates the earlier blocks from it as they become
/// ready, and factorises it. So a block stays in one core's cache, and its factorisation, which is
/// serial, overlaps the products of the blocks after it.
template <class T>
void factorise_in_blocks(context& ctx, linear_system<T>& system) {
  const std::size_t n = system.lu().rows;
  if (ctx.cores() == 1) return factorise_block(system, {0, n});
  const std::size_t width = std::min<std::size_t>(256, round_up((n / 8 / ctx.cores()) + 1, 64));
  const auto block_at = [&](std::size_t j) { return index_range{j, std::min(width, n - j)}; };
  std::atomic<std::size_t> taken = 0;
  std::atomic<std::size_t> done = 0;
  std::atomic<bool> has_failed = false;
  const auto take_blocks = [&] {
    for (std::size_t j = 0; (j = taken.fetch_add(width)) < n; done = j + width) {
      for (std::size_t k = 0; k < j; k += width) {
        // A core that is at work has that block, so the wait is too short to sleep through.
        for (; done <= k; std::this_thread::yield()) {
          if (has_failed) return;
        }
        system.repeat_exchanges(block_at(k), block_at(j));
        eliminate_columns(system.lu(), block_at(k), block_at(j));
      }
      factorise_block(system, block_at(j));
    }
  };
  for_each_core(ctx, [&](std::size_t /*part*/) {
    try {
      take_blocks();
    } catch (...) {
      has_failed = true;
      throw;
    }
  });
  ctx.parallel_for((n - 1) / width, [&](std::size_t begin, std::size_t end) {
    for (std::size_t j = begin * width; j < end * width; j += width)
      system.repeat_exchanges({j + width, n - j - width}, block_at(j));
  });
}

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
constexpr matrix_passes<T> in_vectors{copy_scaled<T>, factorise_in_blocks<T>,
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
