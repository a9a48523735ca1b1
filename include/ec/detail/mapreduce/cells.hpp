// The cells of a matrix, row after row.
#pragma once

#include <ec/detail/mapreduce/window.hpp>

namespace ec::detail::mapreduce {

class EC_API cells_window final : public window {
 public:
  /// The matrix is one of bytes.
  cells_window(lib::matrix_view<const std::byte> matrix, std::size_t element_size, cpu_level uses,
               std::size_t limit);

  void fill(std::size_t begin, std::size_t end, void* out) override;

 private:
  lib::matrix_view<const std::byte> matrix_;
  std::size_t size_;
};

template <class T>
lib::matrix_view<const std::byte> as_bytes(lib::matrix_view<const T> matrix) {
  return {reinterpret_cast<const std::byte*>(matrix.data), matrix.rows, matrix.columns * sizeof(T),
          matrix.stride * sizeof(T)};
}

template <class T>
region region_of_cells(lib::matrix_view<T> matrix) {
  return {std::as_bytes(extent_of(matrix)), sizeof(T), matrix.stride - matrix.columns};
}

/// Where the cell at a position is, among all that the matrix spans.
template <class T, number Position>
auto place_of_cell(lib::matrix_view<T> matrix, const Position& at) {
  using domain = domain_of<Position>;
  const auto index = cast_to<std::size_t>(at);
  if (matrix.stride == matrix.columns) return index;
  return index + (index / varying<domain>(matrix.columns) *
                  varying<domain>(matrix.stride - matrix.columns));
}

template <class T>
struct matrix_cells : source<matrix_cells<T>> {
  static constexpr bool is_grid = true;
  static constexpr bool has_windows = true;

  lib::matrix_view<const T> matrix;

  [[nodiscard]] std::size_t size() const { return matrix.rows * matrix.columns; }
  [[nodiscard]] std::size_t columns() const { return matrix.columns; }
  void check() const { check_stride(matrix); }

  template <number Position>
  auto at(const Position& position) const {
    return load(extent_of(matrix), place_of_cell(matrix, position));
  }

  window_view<T> opened(window_list& into) const {
    return {{}, &into.add<cells_window>(as_bytes(matrix), sizeof(T)), size()};
  }

  template <class Visit>
  auto each_producer(const Visit& /*visit*/) const {}

  template <class Visit>
  void each_region(const Visit& visit) const {
    visit(region_of_cells(matrix));
  }
};

}  // namespace ec::detail::mapreduce
