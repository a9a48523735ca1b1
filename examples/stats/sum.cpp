#include <atomic>
#include <ec/context.hpp>
#include <numeric>
#include <random>
#include <tuple>
#include <vector>

#include "stats.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace stats {

EC_VARIANT(sum)
float sum_portable(std::span<const float> v) {
  return static_cast<float>(std::accumulate(v.begin(), v.end(), 0.0));
}

#ifdef __x86_64__
EC_VARIANT(sum)
EC_REQUIRES(v.size() >= 64, ec::cpu.avx2)
[[gnu::target("avx2")]] float sum_avx2(std::span<const float> v) {
  __m256d a{}, b{}, c{}, d{};  // Four sums hide the latency of adding.
  for (; v.size() >= 16; v = v.subspan(16)) {
    a += _mm256_cvtps_pd(_mm_loadu_ps(v.data()));
    b += _mm256_cvtps_pd(_mm_loadu_ps(&v[4]));
    c += _mm256_cvtps_pd(_mm_loadu_ps(&v[8]));
    d += _mm256_cvtps_pd(_mm_loadu_ps(&v[12]));
  }
  const __m256d all = (a + b) + (c + d);
  return static_cast<float>(std::accumulate(v.begin(), v.end(), all[0] + all[1] + all[2] + all[3]));
}
#endif

EC_VARIANT(sum)
EC_REQUIRES(v.size() >= 1 << 20, ec::cores(2))
EC_RANK(1)
float sum_threads(ec::context& ctx, std::span<const float> v) {
  std::atomic<double> total = 0;
  ctx.parallel_for(v.size(), [&](std::size_t begin, std::size_t end) {
    total += sum(v.subspan(begin, end - begin));  // Has one core, so takes the best serial variant.
  });
  return static_cast<float>(total);
}

EC_ADAPTER(sum)
std::tuple<std::vector<float>> sum_inputs(std::size_t metric, std::mt19937_64& random) {
  std::uniform_real_distribution<float> value(0, 1);
  std::vector<float> v(metric);
  for (float& x : v) x = value(random);
  return {std::move(v)};
}

}  // namespace stats
