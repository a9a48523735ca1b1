// Small numerical programs of the kinds in which a plugin can gain or lose the most.
#pragma once

#include <array>

namespace dense {

inline constexpr int most = 700;
using matrix = double[most][most];

struct kernel {
  const char* name;
  /// It writes only to `out` and `spare`.
  void (*run)(matrix& out, matrix& spare, const matrix& a, const matrix& b, int n);
};

using kernel_table = std::array<kernel, 7>;

/// dense.cpp, by clang -O3: alone, with the plugin, and with Polly.
extern const kernel_table plain, offloaded, polly;

}  // namespace dense
