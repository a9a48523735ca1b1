// What a user would write without the DSL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace peer {

using kmeans_step = void(const float* points, std::size_t count, std::size_t dimensions,
                         const float* centres, std::size_t clusters, double* sums,
                         std::uint32_t* counts);

/// At -O3, and with -march=native as well.
kmeans_step kmeans_portable, kmeans_native;

// These are built with -march=native.

float tbb_dot(std::span<const float> a, std::span<const float> b);
float openmp_dot(std::span<const float> a, std::span<const float> b);

using histogram = void(std::span<const float> values, float low, float high,
                       std::span<std::uint32_t> counts);
histogram tbb_histogram, openmp_histogram;

}  // namespace peer
