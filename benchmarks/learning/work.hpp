// Bundles whose variants take a known number of steps, so that the best choice for each call is
// known.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ec/bundle.hpp>

namespace work {

/// The steps that a variant takes at any size, and for each 100 of the size.
struct cost {
  std::size_t fixed;
  std::size_t per_hundred;

  [[nodiscard]] constexpr std::size_t steps(std::size_t n) const {
    return fixed + (n * per_hundred / 100);
  }
};

/// In static order. Each of the first three wins somewhere. The last does once the data has
/// changed.
inline constexpr std::array<cost, 4> costs{{{60, 70}, {0, 100}, {20'000, 45}, {100, 200}}};
inline constexpr cost changed_cost{0, 25};

/// Each returns its position in `costs`.
EC_BUNDLE
EC_LEARNS EC_METRIC(n)
int job(std::size_t n, bool has_changed);
int job_a(std::size_t n, bool has_changed);
int job_b(std::size_t n, bool has_changed);
int job_c(std::size_t n, bool has_changed);
int job_d(std::size_t n, bool has_changed);

/// The same, with one more that takes 100 times as long as the best.
EC_BUNDLE
EC_LEARNS EC_METRIC(n)
int trap(std::size_t n, bool has_changed);

/// These have one variant that does nothing, behind one that is slow.
EC_BUNDLE
EC_LEARNS EC_METRIC(n)
int learned(std::size_t n);
EC_BUNDLE
EC_METRIC(n)
int planned(std::size_t n);

/// Four combinations, and 64. The best takes `n` steps.
EC_BUNDLE
EC_LEARNS EC_METRIC(n)
std::size_t few(std::size_t n);
EC_BUNDLE
EC_LEARNS EC_METRIC(n)
std::size_t many(std::size_t n);

/// A step is a multiplication that waits for the last.
void take_steps(std::size_t count);

/// In hundredths of the best's.
constexpr std::size_t tuned_cost(int tile, int unroll) {
  const int cost = 100 + (6 * (tile - 5) * (tile - 5)) + (4 * (unroll - 3) * (unroll - 3));
  return static_cast<std::size_t>(cost);
}

template <int Tile, int Unroll>
EC_VARIANT(few)
EC_TUNE(Tile, 1, 5) EC_TUNE(Unroll, 1, 3) std::size_t few_tiled(std::size_t n) {
  return take_steps(n * tuned_cost(Tile, Unroll) / 100), n;
}

template <int Tile, int Unroll>
EC_VARIANT(many)
EC_TUNE(Tile, 1, 2, 3, 4, 5, 6, 7, 8)
EC_TUNE(Unroll, 1, 2, 3, 4, 5, 6, 7, 8) std::size_t many_tiled(std::size_t n) {
  return take_steps(n * tuned_cost(Tile, Unroll) / 100), n;
}

}  // namespace work
