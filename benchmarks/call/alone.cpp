#include "benchmarks/call/alone.hpp"

#define VARIANT(bundle, name, ...) \
  EC_VARIANT(bundle)               \
  EC_REQUIRES(__VA_ARGS__)         \
  float bundle##_##name(const float* data, [[maybe_unused]] std::size_t n) { return *data; }

VARIANT(alone_by_cpu, avx2, ec::cpu.avx2)
VARIANT(alone_by_cpu, sse4, ec::cpu.sse4_2)
VARIANT(alone_by_cpu, portable, true)

VARIANT(alone_bundled, small, n < 16)
VARIANT(alone_bundled, avx2, n >= 64, ec::cpu.avx2)
VARIANT(alone_bundled, portable, true)

VARIANT(alone_chained, small, (n < 16), (*data > 0))
VARIANT(alone_chained, avx2, n >= 64, ec::cpu.avx2)
VARIANT(alone_chained, portable, true)
