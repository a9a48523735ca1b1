#include <algorithm>
#include <cmath>

#include "benchmarks/mapreduce/peers.hpp"

void peer::KMEANS_LOOP(const float* points, std::size_t count, std::size_t dimensions,
                       const float* centres, std::size_t clusters, double* sums,
                       std::uint32_t* counts) {
  std::fill_n(sums, clusters * dimensions, 0);
  std::fill_n(counts, clusters, 0);
  for (std::size_t i = 0; i < count; ++i) {
    const float* point = points + (i * dimensions);
    std::size_t nearest = 0;
    float least = INFINITY;
    for (std::size_t c = 0; c < clusters; ++c) {
      float square = 0;
      for (std::size_t j = 0; j < dimensions; ++j) {
        const float difference = point[j] - centres[(c * dimensions) + j];
        square += difference * difference;
      }
      if (square < least) {
        least = square;
        nearest = c;
      }
    }
    for (std::size_t j = 0; j < dimensions; ++j) sums[(nearest * dimensions) + j] += point[j];
    ++counts[nearest];
  }
}
