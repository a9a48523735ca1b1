// Each of these becomes a serial variant, one for each SIMD target, and threaded, OpenCL and CUDA
// ones.
#pragma once

#include <ec/mapreduce.hpp>
#include <random>

#include "pipelines.hpp"

namespace pipelines {
namespace mr = ec::mr;

EC_MAPREDUCE(dot)
inline auto products(std::span<const float> a, std::span<const float> b) {
  return mr::zip(a, b) | mr::map([](auto x, auto y) { return x * y; }) | mr::reduce(mr::sum);
}

EC_MAPREDUCE(histogram)
inline auto bins(std::span<const float> values, float low, float high,
                 std::span<std::uint32_t> counts) {
  const float scale = static_cast<float>(counts.size()) / (high - low);
  const int last = static_cast<int>(counts.size()) - 1;
  return values | mr::filter([=](auto x) { return x >= low && x < high; }) | mr::map([=](auto x) {
           return std::tuple(mr::min(mr::cast<int>((x - low) * scale), last), 1);
         }) |
         mr::reduce_by_key(mr::sum, counts);
}

EC_MAPREDUCE(saxpy)
inline auto scaled(float a, std::span<const float> x, std::span<const float> y,
                   std::span<float> out) {
  return mr::zip(x, y) | mr::map([a](auto xi, auto yi) { return (a * xi) + yi; }) | mr::store(out);
}

// The two stages fuse, so a x + y is never stored.
EC_MAPREDUCE(saxpy_norm)
inline auto length(float a, std::span<const float> x, std::span<const float> y) {
  return mr::from(scaled(a, x, y, {})) | mr::map([](auto v) { return mr::cast<double>(v) * v; }) |
         mr::reduce(mr::sum) | mr::then([](double squares) { return std::sqrt(squares); });
}

// For `ecbundle verify` and `ecbundle plan`.

inline std::vector<float> from_0_to_1(std::size_t size, std::mt19937_64& random) {
  std::vector<float> values(size);
  for (float& each : values) each = static_cast<float>(random() >> 40) * 0x1p-24F;
  return values;
}

EC_ADAPTER(dot)
inline auto two_vectors(std::size_t size, std::mt19937_64& random) {
  return std::tuple{from_0_to_1(size, random), from_0_to_1(size, random)};
}

EC_ADAPTER(histogram)
inline auto mostly_in_range(std::size_t size, std::mt19937_64& random) {
  return std::tuple{from_0_to_1(size, random), 0.0F, 0.99F, std::vector<std::uint32_t>(256)};
}

}  // namespace pipelines
