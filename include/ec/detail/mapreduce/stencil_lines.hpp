// Finding the neighbours of a stencil's cells, whatever their type. The loop over the cells is
// always the same, and tests nothing: it is given a pointer into each line that they reach.
//
// A source in memory is read where it lies, but for the cells beside a border. Those of many rows
// are put side by side in a strip, with the border filled in, and computed together. Any other
// source is computed a line at a time, into a ring with the border on both sides.
#pragma once

#include <cstddef>
#include <ec/detail/mapreduce/cells.hpp>
#include <string>

namespace ec::detail::mapreduce {

enum class border_kind : std::uint8_t { replicate, constant, wrap };

struct stencil_shape {
  /// One row, unless it is a grid.
  std::size_t rows;
  std::size_t columns;
  bool is_grid;
  std::size_t radius;
  std::size_t element_size;
  border_kind border;
  const void* constant;
  /// Null, or what other ranks hold: `radius` rows, or elements, before the first, and as many
  /// after the last.
  const void* halo;
};

/// Throws unless the radius is within its limit.
EC_API void check_radius(std::size_t radius);
[[noreturn]] EC_API void beyond_radius(std::ptrdiff_t offset, std::size_t radius);

/// Makes `stencil_shape::halo` from what each rank has sent: its first and last `radius` rows, or
/// all twice if it has fewer.
EC_API std::vector<std::byte> halo_from(const stencil_shape& shape,
                                        std::span<const std::string> parts, std::size_t own);

class EC_API stencil_window : public window {
 public:
  void fill(std::size_t begin, std::size_t end, void* out) final;

 protected:
  /// If the source is not `in_memory`, it is asked for by `read`.
  stencil_window(const stencil_shape& shape, lib::matrix_view<const std::byte> in_memory,
                 std::size_t result_size, cpu_level uses, std::size_t limit);

  virtual void read(std::size_t begin, std::size_t end, void* out) = 0;
  /// `lines[i][j]` is i rows below the first cell, and j columns to its right. At any level but the
  /// plain one there is at least a pack of them.
  virtual void compute(const std::byte* const* lines, std::size_t count, void* out) = 0;

  const cpu_level uses_;

 private:
  /// `out` is where the cell at `begin` goes.
  void fill_inside(std::size_t begin, std::size_t end, std::byte* out);
  /// Either is zero if it is not known.
  template <std::size_t Size, std::size_t Radius>
  void fill_edges(std::size_t begin, std::size_t end, std::byte* out);
  void fill_by_copies(std::size_t row, std::size_t first, std::size_t end, std::byte* out);
  void compute_run(std::size_t count, std::byte* out);
  void point_at_copies(std::size_t row, std::size_t first, std::size_t end);
  void point_at_ring(std::size_t row, std::size_t first);
  /// The row that stands for one which may be outside: in memory; or else its number.
  [[nodiscard]] std::pair<const std::byte*, std::size_t> find_row(std::ptrdiff_t row);
  void copy_line(std::ptrdiff_t row, std::ptrdiff_t first, std::ptrdiff_t end, std::byte* out);

  stencil_shape shape_;
  lib::matrix_view<const std::byte> memory_;
  std::size_t result_size_;
  /// How many rows it reaches each way.
  std::size_t reach_;
  /// With one to spare at each end.
  std::vector<const std::byte*> line_room_;
  std::span<const std::byte*> lines_;
  /// Room for a line for each of those, and which row each holds.
  std::vector<std::byte> copies_;
  std::size_t pitch_;
  std::vector<std::ptrdiff_t> held_rows_;
  std::vector<std::byte> constant_row_;
  std::vector<std::byte> last_pack_;
  std::vector<std::byte> strip_;
};

}  // namespace ec::detail::mapreduce
