// The errors of a description whose shapes do not fit. They are the same on every back end.
#pragma once

#include <cstddef>
#include <ec/detail/api.hpp>
#include <span>

namespace ec::detail::mapreduce {

/// Throws `std::invalid_argument`. The two "{}" in the text stand for the sizes.
[[noreturn]] EC_API void sizes_differ(const char* text, std::size_t a, std::size_t b);

inline void check_equal(const char* text, std::size_t a, std::size_t b) {
  if (a != b) [[unlikely]]
    sizes_differ(text, a, b);
}

/// Throws `std::invalid_argument`.
[[noreturn]] EC_API void refuse(const char* text);

/// Throws `std::out_of_range`.
[[noreturn]] EC_API void bad_key(std::size_t element, std::size_t key, bool is_signed,
                                 std::size_t keys);

/// The memory of a source or a destination.
struct region {
  std::span<const std::byte> bytes;
  /// The size of an element if there is one for each position, and otherwise zero.
  std::size_t element_size;
  /// How many such places lie between one row of cells and the next.
  std::size_t gap = 0;
};

/// Whether `out` is `in` itself. Any other overlap is refused.
EC_API bool is_in_place(const region& in, const region& out);

}  // namespace ec::detail::mapreduce
