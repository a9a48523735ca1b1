#include "benchmarks/mapreduce/peers.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <vector>

namespace peer {
namespace {

using range = tbb::blocked_range<std::size_t>;

/// So that a task has enough elements to be worth its cost.
constexpr std::size_t grain = 4096;

float simd_dot(const float* a, const float* b, std::size_t n) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < n; ++i) sum += a[i] * b[i];
  return sum;
}

struct binning {
  float low;
  float high;
  std::size_t bins;
  float scale = static_cast<float>(bins) / (high - low);
  int last = static_cast<int>(bins) - 1;

  void count(float x, std::uint32_t* counts) const {
    if (x >= low && x < high) ++counts[std::min(static_cast<int>((x - low) * scale), last)];
  }
};

struct counting_body {
  std::span<const float> values;
  binning rule;
  std::vector<std::uint32_t> counts = std::vector<std::uint32_t>(rule.bins);

  counting_body(std::span<const float> given, binning how) : values(given), rule(how) {}
  counting_body(const counting_body& other, tbb::split /*tag*/)
      : counting_body(other.values, other.rule) {}

  void operator()(const range& some) {
    const binning own = rule;
    for (const float x : values.subspan(some.begin(), some.size())) own.count(x, counts.data());
  }

  void join(const counting_body& other) {
    std::ranges::transform(counts, other.counts, counts.begin(), std::plus());
  }
};

}  // namespace

float tbb_dot(std::span<const float> a, std::span<const float> b) {
  const auto add = [&](const range& some, float so_far) {
    return so_far + simd_dot(&a[some.begin()], &b[some.begin()], some.size());
  };
  return tbb::parallel_reduce(range(0, a.size(), grain), 0.0F, add, std::plus());
}

float openmp_dot(std::span<const float> a, std::span<const float> b) {
  float sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (std::size_t i = 0; i < a.size(); i += grain)
    sum += simd_dot(&a[i], &b[i], std::min(grain, a.size() - i));
  return sum;
}

void tbb_histogram(std::span<const float> values, float low, float high,
                   std::span<std::uint32_t> counts) {
  counting_body body(values, {low, high, counts.size()});
  tbb::parallel_reduce(range(0, values.size(), grain), body);
  std::ranges::copy(body.counts, counts.begin());
}

void openmp_histogram(std::span<const float> values, float low, float high,
                      std::span<std::uint32_t> counts) {
  const binning rule{low, high, counts.size()};
  std::uint32_t* bins = counts.data();
  std::ranges::fill(counts, 0);
#pragma omp parallel for firstprivate(rule) reduction(+ : bins[ : rule.bins])
  for (const float x : values) rule.count(x, bins);
}

}  // namespace peer
