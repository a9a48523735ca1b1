// Seeded C functions, each a loop nest whose behaviour is defined for any arguments within bounds.
#pragma once

#include <cstdint>
#include <random>
#include <string>

namespace test {

/// `n` and `m` are counts, and `s` and `t` strides and offsets.
using nest_function = std::uint64_t(void* a, void* b, void* c, int n, int m, int s, int t);

inline constexpr int most_count = 160;
inline constexpr int most_stride = 330;
/// No nest goes further than this many elements from a pointer, either way.
inline constexpr int reach = 1 << 17;

struct random_nest {
  std::string text;
  std::size_t element_bytes;
  bool is_real;
};

/// In one that `is_chained`, each iteration of the innermost loop needs the one before.
random_nest make_nest(const std::string& name, std::mt19937& random, bool is_chained);

}  // namespace test
