#include "benchmarks/call/callees.hpp"

namespace callees {

float direct(const float* data, std::size_t /*n*/) { return *data; }

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
[[gnu::target_clones("avx2", "sse4.2", "default")]] float cloned(const float* data,
                                                                 std::size_t /*n*/) {
  return *data;
}

EC_VARIANT(bundled)
EC_REQUIRES(n < 16)
float bundled_a_small(const float* data, [[maybe_unused]] std::size_t n) { return *data; }

EC_VARIANT(bundled)
EC_REQUIRES(n >= 64, ec::cpu.avx2)
[[gnu::target("avx2")]] float bundled_b_avx2(const float* data, [[maybe_unused]] std::size_t n) {
  return *data;
}

EC_VARIANT(bundled)
float bundled_c_portable(const float* data, std::size_t /*n*/) { return *data; }

EC_VARIANT(chained)
EC_REQUIRES(n < 16, *data > 0)
float chained_a_small(const float* data, [[maybe_unused]] std::size_t n) { return *data; }

EC_VARIANT(chained)
EC_REQUIRES(n >= 64, ec::cpu.avx2)
[[gnu::target("avx2")]] float chained_b_avx2(const float* data, [[maybe_unused]] std::size_t n) {
  return *data;
}

EC_VARIANT(chained)
float chained_c_portable(const float* data, std::size_t /*n*/) { return *data; }

EC_VARIANT(leasing)
EC_REQUIRES(ec::resource("dma", 1))
float leasing_dma(const float* data, std::size_t /*n*/) { return *data; }

EC_VARIANT(leasing)
float leasing_none(const float* /*data*/, std::size_t /*n*/) { return 0; }

}  // namespace callees
