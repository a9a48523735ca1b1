// Twelve loop nests of stereo matching, on a corner of buffers of 7680x4320.
#pragma once

#include <array>
#include <cstdint>

namespace stereo {

inline constexpr int most_width = 7680;
inline constexpr int most_height = 4320;
inline constexpr int disparities = 4;
/// The longest arm of a region.
inline constexpr int arm = 15;

using image = std::uint8_t[most_height][most_width];
using plane = std::uint32_t[most_height][most_width];

struct buffers {
  /// Red, green and blue.
  const image* left;
  const image* right;
  /// One for each disparity.
  plane* costs;
  plane& sums;
  plane& census;
};

struct pattern {
  const char* name;
  void (*run)(const buffers& data, int width, int height);
  /// It reads each of its inputs many times.
  bool is_compute_bound;
};

using pattern_table = std::array<pattern, 12>;

/// patterns.cpp, by clang -O3: alone, with the plugin, and with -fopenmp.
extern const pattern_table plain, offloaded, openmp;

}  // namespace stereo
