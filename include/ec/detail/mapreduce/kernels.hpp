// Loops over plain numbers that need no body, and so are compiled once, for each level.
#pragma once

#include <cstddef>
#include <ec/detail/cpu_levels.hpp>
#include <ec/detail/graph/graph.hpp>

namespace ec::detail::mapreduce {

/// Strides count elements, which have `size` bytes: 1, 2, 4 or 8.
struct transposition {
  std::size_t size;
  const void* from;
  std::size_t from_stride;
  std::size_t rows;
  std::size_t columns;
  void* to;
  std::size_t to_stride;
};

EC_API void transpose(cpu_level level, const transposition& what) noexcept;

enum class running : std::uint8_t { sum, least, greatest };

/// A piece of a scan of numbers of 4 or 8 bytes.
struct scan_piece {
  running what;
  graph::kind type;
  bool is_exclusive;
  const void* from;
  /// It may be `from`. With null, only `so_far` is wanted.
  void* to;
  std::size_t count;
  /// One number, which is brought up to date.
  void* so_far;
  /// One number, which is combined with each result.
  const void* base;
};

/// At the plain level, elements are taken from first to last.
EC_API void scan_numbers(cpu_level level, const scan_piece& piece) noexcept;

}  // namespace ec::detail::mapreduce
