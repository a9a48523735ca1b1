// Images and matrices that something else owns. See docs/library.md for what all functions share.
#pragma once

#include <concepts>
#include <cstddef>
#include <ec/strided.hpp>
#include <type_traits>

namespace ec::lib {

/// One channel, row after row.
template <class T>
struct image_view {
  using value_type = std::remove_const_t<T>;

  T* data = nullptr;
  std::size_t width = 0;
  std::size_t height = 0;
  /// From one row to the next, in pixels and not in bytes.
  std::size_t stride = width;

  [[nodiscard]] constexpr bool empty() const { return width == 0 || height == 0; }
  [[nodiscard]] constexpr T* row(std::size_t y) const { return data + (y * stride); }
  constexpr T& operator()(std::size_t x, std::size_t y) const { return row(y)[x]; }

  /// The rectangle with this top left corner and size, which must lie within the image.
  [[nodiscard]] constexpr image_view part(std::size_t x, std::size_t y, std::size_t across,
                                          std::size_t down) const {
    return {row(y) + x, across, down, stride};
  }

  template <std::same_as<T> Same>
  constexpr operator image_view<const Same>() const {
    return {data, width, height, stride};
  }

  friend constexpr strided<T> ec_covers(const image_view& view) {
    return {view.data, view.height, view.width, view.stride};
  }
};

/// Row-major.
template <class T>
struct matrix_view {
  using value_type = std::remove_const_t<T>;

  T* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// From one row to the next, in elements and not in bytes.
  std::size_t stride = columns;

  [[nodiscard]] constexpr bool empty() const { return rows == 0 || columns == 0; }
  [[nodiscard]] constexpr T* row(std::size_t i) const { return data + (i * stride); }
  constexpr T& operator()(std::size_t i, std::size_t j) const { return row(i)[j]; }

  /// The block with this first row and column and this size, which must lie within the matrix.
  [[nodiscard]] constexpr matrix_view part(std::size_t i, std::size_t j, std::size_t down,
                                           std::size_t across) const {
    return {row(i) + j, down, across, stride};
  }

  template <std::same_as<T> Same>
  constexpr operator matrix_view<const Same>() const {
    return {data, rows, columns, stride};
  }

  friend constexpr strided<T> ec_covers(const matrix_view& view) {
    return {view.data, view.rows, view.columns, view.stride};
  }
};

}  // namespace ec::lib
