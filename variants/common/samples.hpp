// What the adapters make their inputs from.
#pragma once

#include <cmath>
#include <cstdint>
#include <ec/lib/views.hpp>
#include <random>
#include <stdexcept>
#include <vector>

#include "variants/common/congruence.hpp"
#include "variants/common/order.hpp"

namespace ec::lib::detail {

/// Owns an image or a matrix. Verification compares the gaps between its rows too.
template <class T>
struct grid {
  std::vector<T> cells;
  std::size_t width;
  std::size_t height;
  std::size_t stride;

  T& at(std::size_t row, std::size_t column) { return cells[(row * stride) + column]; }

  operator image_view<T>() { return {cells.data(), width, height, stride}; }
  operator image_view<const T>() const { return {cells.data(), width, height, stride}; }
  operator matrix_view<T>() { return {cells.data(), height, width, stride}; }
  operator matrix_view<const T>() const { return {cells.data(), height, width, stride}; }
};

/// Integers over their whole range, and others from -1 to 1.
template <class T>
std::vector<T> random_values(std::size_t size, std::mt19937_64& random) {
  std::vector<T> values(size);
  // Planning makes fresh inputs for every call, so this is a linear congruence and not `random`.
  std::uint64_t state = random();
  for (T& each : values) {
    state = next_state(state);
    if constexpr (std::is_integral_v<T>) {
      each = static_cast<T>(state >> (64 - (8 * sizeof(T))));
    } else {
      each = static_cast<T>(static_cast<std::int32_t>(state >> 32)) * T{0x1p-31};
    }
  }
  return values;
}

/// Outputs start random too, so that a variant that skips an element is caught.
template <class T>
grid<T> random_grid(std::size_t width, std::size_t height, std::mt19937_64& random,
                    std::size_t gap = 0) {
  return {random_values<T>((width + gap) * height, random), width, height, width + gap};
}

struct extent {
  std::size_t width;
  std::size_t height;
};

/// About so many pixels, at 4:3.
inline extent picture_of(std::size_t pixels) {
  const auto height = static_cast<std::size_t>(std::sqrt(0.75 * static_cast<double>(pixels)));
  return height == 0 ? extent{pixels, 1} : extent{pixels / height, height};
}

/// About so many pixels, in any shape from one row to one column.
inline extent any_shape_of(std::size_t pixels, std::mt19937_64& random) {
  const double power = static_cast<double>(random() % 9) / 8;
  const auto height = static_cast<std::size_t>(std::pow(static_cast<double>(pixels), power));
  return {height == 0 ? 0 : pixels / height, height};
}

}  // namespace ec::lib::detail
