#include <algorithm>
#include <cmath>
#include <vector>

#include "benchmarks/library/peers.hpp"

namespace peer {
namespace {

using ec::lib::point;

/// The squared distance. The points come in sorted by x, and go out sorted by y.
double divide(std::span<point> points, point* room) {
  if (points.size() < 2) return HUGE_VAL;
  const auto left = points.first(points.size() / 2);
  const auto right = points.subspan(left.size());
  const double middle = right[0].x;
  double best = std::min(divide(left, room), divide(right, room));
  std::ranges::merge(left, right, room, {}, &point::y, &point::y);
  std::copy_n(room, points.size(), points.data());
  std::size_t near = 0;
  for (const point p : points) {
    if ((p.x - middle) * (p.x - middle) >= best) continue;
    for (std::size_t j = near; j-- != 0;) {
      if ((p.y - room[j].y) * (p.y - room[j].y) >= best) break;
      best = std::min(best, std::pow(p.x - room[j].x, 2) + std::pow(p.y - room[j].y, 2));
    }
    room[near++] = p;
  }
  return best;
}

/// Gaussian elimination with partial pivoting, and back substitution, on `a` with `extra` more
/// columns.
void eliminate(std::vector<float>& a, std::size_t n, std::size_t extra) {
  const std::size_t width = n + extra;
  const auto row = [&](std::size_t i) { return &a[i * width]; };
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t pivot = k;
    for (std::size_t i = k; i < n; ++i)
      pivot = std::abs(row(i)[k]) > std::abs(row(pivot)[k]) ? i : pivot;
    if (pivot != k) std::swap_ranges(row(k), row(k) + width, row(pivot));
    for (std::size_t i = k + 1; i < n; ++i) {
      const float factor = row(i)[k] / row(k)[k];
      for (std::size_t j = k + 1; j < width; ++j) row(i)[j] -= factor * row(k)[j];
    }
  }
  for (std::size_t i = n; i-- != 0;) {
    for (std::size_t k = i + 1; k < n; ++k) {
      const float factor = row(i)[k];
      for (std::size_t j = n; j < width; ++j) row(i)[j] -= factor * row(k)[j];
    }
    for (std::size_t j = n; j < width; ++j) row(i)[j] /= row(i)[i];
  }
}

}  // namespace

void floyd_warshall(float* d, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) d[(i * n) + i] = 0;
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t i = 0; i < n; ++i) {
      const float to_k = d[(i * n) + k];
      for (std::size_t j = 0; j < n; ++j) {
        d[(i * n) + j] = std::min(d[(i * n) + j], to_k + d[(k * n) + j]);
      }
    }
  }
}

std::string lcs(const std::string& a, const std::string& b) {
  const std::size_t width = b.size() + 1;
  std::vector<std::uint16_t> table((a.size() + 1) * width);
  for (std::size_t i = 0; i < a.size(); ++i) {
    const std::uint16_t* above = &table[i * width];
    std::uint16_t* row = &table[(i + 1) * width];
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] =
          a[i] == b[j] ? static_cast<std::uint16_t>(above[j] + 1) : std::max(above[j + 1], row[j]);
    }
  }
  std::string found;
  for (std::size_t i = a.size(), j = b.size(); i != 0 && j != 0;) {
    if (a[i - 1] == b[j - 1]) {
      found += a[--i];
      --j;
    } else {
      --(table[((i - 1) * width) + j] >= table[(i * width) + j - 1] ? i : j);
    }
  }
  return {found.rbegin(), found.rend()};
}

double closest_distance(std::span<const point> points) {
  std::vector<point> sorted(points.begin(), points.end());
  std::vector<point> room(points.size());
  std::ranges::sort(sorted, {}, &point::x);
  return std::sqrt(divide(sorted, room.data()));
}

void solve(const float* a, const float* b, float* x, std::size_t n) {
  std::vector<float> both(n * (n + 1));
  for (std::size_t i = 0; i < n; ++i) *std::copy_n(a + (i * n), n, &both[i * (n + 1)]) = b[i];
  eliminate(both, n, 1);
  for (std::size_t i = 0; i < n; ++i) x[i] = both[(i * (n + 1)) + n];
}

void inverse(const float* a, float* out, std::size_t n) {
  std::vector<float> both(2 * n * n);
  for (std::size_t i = 0; i < n; ++i) std::copy_n(a + (i * n), n, &both[2 * i * n])[i] = 1;
  eliminate(both, n, n);
  for (std::size_t i = 0; i < n; ++i) std::copy_n(&both[((2 * i) + 1) * n], n, out + (i * n));
}

}  // namespace peer
