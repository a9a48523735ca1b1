// Images and matrices for the tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <ec/lib/views.hpp>
#include <random>

#include "tests/support/variants.hpp"

namespace test {

/// Rows that are not aligned and have gaps between them, in a block with no room to spare.
template <class T>
struct plane {
  std::size_t width;
  std::size_t height;
  std::size_t stride;
  std::vector<T> cells;

  plane(std::size_t across, std::size_t down, std::size_t gap = 3)
      : width(across),
        height(down),
        stride(across + gap),
        cells(1 + (down == 0 ? 0 : ((down - 1) * stride) + across), T{77}) {}

  plane(std::initializer_list<std::initializer_list<T>> rows)
      : plane(rows.begin()->size(), rows.size()) {
    for (std::size_t y = 0; y < height; ++y) std::ranges::copy(rows.begin()[y], image().row(y));
  }

  template <class Make>
  plane& fill(const Make& make) {
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) image()(x, y) = static_cast<T>(make(x, y));
    }
    return *this;
  }

  ec::lib::image_view<T> image() { return {cells.data() + 1, width, height, stride}; }
  ec::lib::matrix_view<T> matrix() { return {cells.data() + 1, height, width, stride}; }

  /// With replicated borders.
  [[nodiscard]] T near(std::ptrdiff_t x, std::ptrdiff_t y) const {
    const auto clamped = [](std::ptrdiff_t at, std::size_t size) {
      return at < 0 ? 0 : std::min(static_cast<std::size_t>(at), size - 1);
    };
    return cells[1 + (clamped(y, height) * stride) + clamped(x, width)];
  }
};

/// The first place at which they differ by more than `allowed`, in words; NaN matches NaN.
template <class T>
std::string difference(const std::vector<T>& actual, const std::vector<T>& expected,
                       double allowed = 0) {
  if (actual.size() != expected.size()) return "the sizes";
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const auto a = static_cast<double>(actual[i]);
    const auto b = static_cast<double>(expected[i]);
    if (a == b || std::abs(a - b) <= allowed || (std::isnan(a) && std::isnan(b))) continue;
    return std::to_string(a) + " and not " + std::to_string(b) + " at " + std::to_string(i);
  }
  return "";
}

/// From -1 to 1.
inline double unit(std::mt19937_64& random) {
  return static_cast<double>(static_cast<std::int64_t>(random())) * 0x1p-63;
}

/// From -`most` to `most`.
inline int exponent(int most, std::mt19937_64& random) {
  return std::uniform_int_distribution(-most, most)(random);
}

}  // namespace test
