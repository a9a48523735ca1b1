// Floyd-Warshall a block of vertices at a time, which makes nearly all of it a matrix product with
// minimum for sum and sum for product.
#include "variants/common/bands.hpp"
#include "variants/floyd_warshall/variants.hpp"

#define EC_HIGHWAY_FILE "variants/floyd_warshall/simd.cpp"
#include <ec/highway_targets.hpp>

#include "variants/matmul/product-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

template <class T>
void close_in_blocks(context& ctx, matrix_view<T> d, std::size_t tile, std::size_t first = 0) {
  using shortest = blocked_product<product_kind::shortest, T>;
  const std::size_t n = d.rows;
  if (n <= 16) return close_paths(d, first);
  const std::size_t block = n <= tile ? 16 : tile;
  for (std::size_t k = 0; k < n; k += block) {
    const std::size_t size = std::min(block, n - k);
    const matrix_view<T> within = d.part(k, k, size, size);
    close_in_blocks(ctx, within, tile, first + k);

    // The other vertices are numbered without the block's, and a share may lie on both its sides.
    const auto on_others = [&](const auto& update) {
      const auto share = [&](std::size_t begin, std::size_t count) {
        const std::size_t before = std::min(count, k - std::min(k, begin));
        if (before != 0) update(begin, before);
        if (before != count) update(begin + before + size, count - before);
      };
      n <= tile ? share(0, n - size) : share_out(ctx, n - size, share);
    };
    on_others([&](std::size_t j, std::size_t count) {
      shortest::run(within, d.part(k, j, size, count), d.part(k, j, size, count));
    });
    on_others([&](std::size_t i, std::size_t count) {
      shortest::run(d.part(i, k, count, size), d.part(k, 0, size, n), d.part(i, 0, count, n));
    });
  }
}

template <class T>
void find_paths(context& ctx, matrix_view<T> distances, std::size_t tile = 96) {
  with_weights(distances, [&](matrix_view<T> d) { close_in_blocks(ctx, d, tile); });
}

}  // namespace

template <std::size_t Tile, class T>
EC_HIGHWAY_VARIANT(floyd_warshall)
EC_TUNE(Tile, 96, 48, 192)
EC_REQUIRES(distances.rows > 16)
void floyd_warshall_blocked(matrix_view<T> distances) {
  context alone;
  find_paths(alone, distances, Tile);
}

#define EC_LIB_FLOYD_WARSHALL_OF(T)                                     \
  EC_HIGHWAY_VARIANT(floyd_warshall)                                    \
  EC_REQUIRES(distances.rows >= 160, ec::cores(2))                      \
  EC_RANK(1)                                                            \
  void floyd_warshall_threads(context& ctx, matrix_view<T> distances) { \
    find_paths(ctx, distances);                                         \
  }                                                                     \
  template void floyd_warshall_blocked<96>(matrix_view<T>);             \
  template void floyd_warshall_blocked<48>(matrix_view<T>);             \
  template void floyd_warshall_blocked<192>(matrix_view<T>);
EC_LIB_FLOYD_WARSHALL_OF(float)
EC_LIB_FLOYD_WARSHALL_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
