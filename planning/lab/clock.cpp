#include "planning/lab/clock.hpp"

#include <algorithm>
#include <cstdint>

namespace ec::detail::tool {
namespace {

/// The least of a few tries, since one may be interrupted.
template <class Work>
double least_time(int tries, const Work& work) {
  std::chrono::duration<double> least = std::chrono::hours(1);
  for (int i = 0; i < tries; ++i) {
    const auto start = std::chrono::steady_clock::now();
    work();
    least =
        std::min<std::chrono::duration<double>>(least, std::chrono::steady_clock::now() - start);
  }
  return least.count();
}

}  // namespace

double machine_pace() {
  return least_time(2, [] {
    std::uint64_t a = 0, b = 0, c = 0, d = 0, e = 0, f = 0;
#pragma GCC unroll 4
    for (std::uint64_t i = 0; i < 4000; ++i) {
      a += i, b ^= i, c += i, d ^= i, e += i, f ^= i;
      asm volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f));
    }
  });
}

double clock_overhead() {
  static const double overhead = least_time(200, [] {});
  return overhead;
}

}  // namespace ec::detail::tool
