// The pragmas count only in the build with OpenMP. Each is on the outermost loop that can take it,
// and copies its variables, which would otherwise keep the loop from being vectorised.
#include "benchmarks/loops/patterns.hpp"

namespace stereo {
namespace {

using cost = std::uint32_t;

cost least(cost a, cost b) { return a < b ? a : b; }
cost distance(int a, int b) { return static_cast<cost>(a < b ? b - a : a - b); }

cost colour_distance(const image* left, const image* right, int y, int x, int d) {
  cost sum = 0;
  for (int c = 0; c < 3; ++c) sum += distance(left[c][y][x], right[c][y][x - d]);
  return sum;
}

/// A step of scanline optimisation, from the cell above or the one to the left.
template <int Up, int Back, bool HasImage>
void scanline(const buffers& data, int width, int height) {
  plane* a = data.costs;
  const auto* b = data.left[0];
#pragma omp parallel for default(firstprivate)
  for (int d = 0; d < disparities; ++d) {
    for (int y = Up; y < height; ++y) {
      for (int x = Back; x < width; ++x)
        a[d][y][x] += least(a[d][y - Up][x - Back], HasImage ? b[y][x] : 9);
    }
  }
}

void sum_columns(const buffers& data, int width, int height) {
  auto* sums = data.sums;
  const auto* costs = data.costs[0];
  for (int y = 1; y < height; ++y) {
#pragma omp parallel for default(firstprivate)
    for (int x = 0; x < width; ++x) sums[y][x] = sums[y - 1][x] + costs[y][x];
  }
}

void sum_rows(const buffers& data, int width, int height) {
  auto* sums = data.sums;
  const auto* costs = data.costs[0];
#pragma omp parallel for default(firstprivate)
  for (int y = 0; y < height; ++y) {
    for (int x = 1; x < width; ++x) sums[y][x] = sums[y][x - 1] + costs[y][x];
  }
}

/// The sum over each pixel's region, which its colours stand in for.
template <int Down, int Across>
void aggregate(const buffers& data, int width, int height) {
  auto* out = data.costs[1];
  const auto* sums = data.sums;
  const image* arms = data.left;
#pragma omp parallel for default(firstprivate)
  for (int y = Down * arm; y < height - (Down * arm); ++y) {
    for (int x = Across * arm; x < width - (Across * arm); ++x) {
      const int after = arms[0][y][x] & arm;
      const int before = arms[1][y][x] & arm;
      out[y][x] = sums[y + (Down * after)][x + (Across * after)] -
                  sums[y - (Down * before)][x - (Across * before)];
    }
  }
}

void census(const buffers& data, int width, int height) {
  auto* out = data.census;
  const auto* in = data.left[0];
#pragma omp parallel for default(firstprivate)
  for (int y = 2; y < height - 2; ++y) {
    for (int x = 2; x < width - 2; ++x) {
      std::uint32_t bits = 0;
      for (int v = -2; v <= 2; ++v) {
        for (int u = -2; u <= 2; ++u) bits = (bits << 1) | (in[y + v][x + u] < in[y][x] ? 1 : 0);
      }
      out[y][x] = bits;
    }
  }
}

void differences(const buffers& data, int width, int height) {
  const image* left = data.left;
  const image* right = data.right;
  plane* costs = data.costs;
#pragma omp parallel for default(firstprivate)
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) costs[0][y][x] = colour_distance(left, right, y, x, 0);
  }
}

void volume_by_rows(const buffers& data, int width, int height) {
  const image* left = data.left;
  const image* right = data.right;
  plane* costs = data.costs;
#pragma omp parallel for default(firstprivate)
  for (int y = 0; y < height; ++y) {
    for (int d = 0; d < disparities; ++d) {
      for (int x = disparities; x < width; ++x)
        costs[d][y][x] = colour_distance(left, right, y, x, d);
    }
  }
}

void volume_by_pixels(const buffers& data, int width, int height) {
  const image* left = data.left;
  const image* right = data.right;
  plane* costs = data.costs;
#pragma omp parallel for default(firstprivate)
  for (int y = 0; y < height; ++y) {
    for (int x = disparities; x < width; ++x) {
      for (int d = 0; d < disparities; ++d) costs[d][y][x] = colour_distance(left, right, y, x, d);
    }
  }
}

}  // namespace

const pattern_table TABLE{{{"a3dInner", scanline<1, 0, true>, false},
                           {"a3dMiddle", scanline<0, 1, true>, false},
                           {"a3dInnerS", scanline<1, 0, false>, false},
                           {"a3dMiddleS", scanline<0, 1, false>, false},
                           {"a2dInner", sum_columns, false},
                           {"a2dOuter", sum_rows, false},
                           {"a2dAggInner", aggregate<1, 0>, false},
                           {"a2dAggOuter", aggregate<0, 1>, false},
                           {"a2dCensus", census, true},
                           {"a2dAD", differences, false},
                           {"a3dADInner", volume_by_rows, true},
                           {"a3dADMiddle", volume_by_pixels, true}}};

}  // namespace stereo
