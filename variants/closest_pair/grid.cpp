// After Rabin: the closest of some scattered pairs bounds the answer, and few pairs are closer than
// that. So with rows of that height, each point need meet only those of its own row and the next
// that are very near in x. Sorting by cell brings them together, with no table of cells.
#include <bit>
#include <ec/context.hpp>
#include <ec/lib/sort.hpp>
#include <mutex>

#include "variants/closest_pair/search.hpp"
#include "variants/common/congruence.hpp"

namespace ec::lib::detail {
namespace {

/// Gives each point a key: its row, then its column, then its index.
class cell_layout {
 public:
  cell_layout(const bounds& box, std::size_t points, double reach)
      : origin_(box.least), index_bits_(static_cast<int>(std::bit_width(points - 1))) {
    const int row_bits = std::min(26, (62 - index_bits_) / 2);
    columns_ = std::int64_t{1} << (62 - index_bits_ - row_bits);
    // The margin is far more than the rounding of any row number.
    rows_per_unit_ =
        1 / std::max(reach * (1 + 1e-6), std::ldexp(box.greatest.y - origin_.y, -row_bits));
    columns_per_unit_ =
        static_cast<double>(columns_ - 1) / std::max(box.greatest.x - origin_.x, reach);
  }

  [[nodiscard]] std::int64_t key(const point& p, std::size_t index) const {
    const auto row = static_cast<std::int64_t>((p.y - origin_.y) * rows_per_unit_);
    const auto column = static_cast<std::int64_t>((p.x - origin_.x) * columns_per_unit_);
    return ((row * columns_) + column) << index_bits_ | static_cast<std::int64_t>(index);
  }

  [[nodiscard]] std::int64_t cell(std::int64_t key) const { return key >> index_bits_; }
  [[nodiscard]] std::size_t index(std::int64_t key) const {
    return static_cast<std::size_t>(key & ((std::int64_t{1} << index_bits_) - 1));
  }
  [[nodiscard]] std::int64_t columns() const { return columns_; }

  /// No two points within this distance are more columns apart.
  [[nodiscard]] std::int64_t columns_within(double distance) const {
    return static_cast<std::int64_t>(distance * columns_per_unit_) + 2;
  }

 private:
  point origin_;
  int index_bits_;
  std::int64_t columns_ = 0;
  double rows_per_unit_ = 0;
  double columns_per_unit_ = 0;
};

/// Has the keys from `begin` to `end` meet the later ones near them. Gives up, and returns false,
/// if those are too many.
bool sweep(const cell_layout cells, std::span<const std::int64_t> keys, std::size_t begin,
           std::size_t end, closest_so_far& best) {
  std::int64_t window = cells.columns_within(std::sqrt(best.square()));
  auto patience = static_cast<std::ptrdiff_t>(1000 + (32 * (end - begin)));
  const auto meet = [&](std::size_t i, std::size_t j, std::int64_t around) {
    for (; j < keys.size() && cells.cell(keys[j]) <= around + window; ++j, --patience) {
      if (!best.consider(cells.index(keys[i]), cells.index(keys[j]))) continue;
      window = cells.columns_within(std::sqrt(best.square()));
    }
  };
  std::size_t next_row = 0;
  for (std::size_t i = begin; i < end && best.square() != 0; ++i) {
    if (patience < 0) return false;
    const std::int64_t cell = cells.cell(keys[i]);
    meet(i, i + 1, cell);
    next_row = std::max(next_row, i + 1);
    while (next_row < keys.size() && cells.cell(keys[next_row]) < cell + cells.columns() - window) {
      ++next_row;
    }
    meet(i, next_row, cell + cells.columns());
  }
  return true;
}

point_pair search_grid(context& ctx, std::span<const point> points) {
  const bounds box = check_points(points);
  const std::size_t n = points.size();
  closest_so_far best(points);
  std::uint64_t state = n;
  for (std::size_t i = 0; i < n; i += 8) {
    state = next_state(state);
    const auto other = static_cast<std::size_t>(static_cast<double>(state >> 12) * 0x1p-52 *
                                                static_cast<double>(n - 1));
    best.consider(i, other < i ? other : other + 1);
  }
  if (best.square() == 0) return best.result();

  const cell_layout cells(box, n, std::sqrt(best.square()));
  const scratch<std::int64_t> keys(n);
  ctx.parallel_for(n, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) keys[i] = cells.key(points[i], i);
  });
  sort(keys.span());

  std::mutex turn;
  ctx.parallel_for(n, [&](std::size_t begin, std::size_t end) {
    std::unique_lock lock(turn);
    closest_so_far own = best;
    lock.unlock();
    if (!sweep(cells, keys.span(), begin, end, own)) {
      throw declined("the points are too clustered for a grid");
    }
    lock.lock();
    best.consider(own);
  });
  return best.result();
}

}  // namespace

EC_VARIANT(closest_pair)
EC_REQUIRES(points.size() >= 1 << 13, ec::cores(2))
EC_MAY_DECLINE
EC_RANK(2)
point_pair closest_threads(context& ctx, std::span<const point> points) {
  return search_grid(ctx, points);
}

EC_VARIANT(closest_pair)
EC_REQUIRES(points.size() > 24)
EC_MAY_DECLINE
EC_RANK(1)
point_pair closest_on_grid(std::span<const point> points) {
  context alone;
  return search_grid(alone, points);
}

}  // namespace ec::lib::detail
