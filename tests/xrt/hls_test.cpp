// The example's FPGA kernel, as plain C++.
#include <cstdint>
#include <numeric>
#include <vector>

#include "tests/support/check.hpp"

extern "C" void scale(float* v, std::uint64_t n, float factor);

TEST_CASE("the HLS kernel scales exactly n elements, on either side of a tile's edge") {
  for (const std::size_t n : {0UL, 1UL, 1023UL, 1024UL, 1025UL, 5000UL}) {
    std::vector<float> v(n + 1);
    std::iota(v.begin(), v.end(), 1.0F);
    std::vector<float> expected = v;
    for (std::size_t i = 0; i < n; ++i) expected[i] *= 0.5F;
    scale(v.data(), n, 0.5F);
    CHECK(v == expected);
  }
}
