#include "benchmarks/call/callees.hpp"

namespace callees {

float direct(const float* data, std::size_t /*n*/) { return *data; }

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
[[gnu::target_clones("avx2", "sse4.2", "default")]] float cloned(const float* data,
                                                                 std::size_t /*n*/) {
  return *data;
}

EC_VARIANT(by_cpu)
[[gnu::target("avx2")]] float by_cpu_avx2(const float* data, std::size_t /*n*/) { return *data; }

EC_VARIANT(by_cpu)
[[gnu::target("sse4.2")]] float by_cpu_sse4(const float* data, std::size_t /*n*/) { return *data; }

EC_VARIANT(by_cpu)
float by_cpu_portable(const float* data, std::size_t /*n*/) { return *data; }

#define THREE_VARIANTS(bundle)                                                                \
  EC_VARIANT(bundle)                                                                          \
  EC_REQUIRES(n < 16)                                                                         \
  float bundle##_a_small(const float* data, [[maybe_unused]] std::size_t n) { return *data; } \
  EC_VARIANT(bundle)                                                                          \
  EC_REQUIRES(n >= 64, ec::cpu.avx2)                                                          \
  [[gnu::target("avx2")]] float bundle##_b_avx2(const float* data,                            \
                                                [[maybe_unused]] std::size_t n) {             \
    return *data;                                                                             \
  }                                                                                           \
  EC_VARIANT(bundle)                                                                          \
  float bundle##_c_portable(const float* data, std::size_t /*n*/) { return *data; }

THREE_VARIANTS(bundled)
THREE_VARIANTS(planned)
THREE_VARIANTS(keyed)
THREE_VARIANTS(steered)
THREE_VARIANTS(unsteered)

EC_STRATEGY(steered)
std::string_view name_one(const float* /*data*/, std::size_t /*n*/) { return "steered_c_portable"; }

EC_STRATEGY(unsteered)
std::string_view name_none(const float* /*data*/, std::size_t /*n*/) { return {}; }

EC_VARIANT(implied)
EC_REQUIRES(ec::cpu.sse2)
float implied_sse2(const float* data, std::size_t /*n*/) { return *data; }

EC_VARIANT(implied)
float implied_portable(const float* data, std::size_t /*n*/) { return *data; }

float object::member_a_small(std::size_t /*n*/) const { return value_; }
float object::member_b_avx2(std::size_t /*n*/) const { return value_; }
float object::member_c_portable(std::size_t /*n*/) const { return value_; }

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

EC_VARIANT(leasing_cores)
EC_REQUIRES(ec::cores(2, 2))
float leasing_two_cores(const float* data, std::size_t /*n*/) { return *data; }

EC_VARIANT(leasing_cores)
float leasing_no_cores(const float* /*data*/, std::size_t /*n*/) { return 0; }

}  // namespace callees
