// The FPGA kernels, as plain C++.
#include "tests/lib/support.hpp"
#include "variants/convolve/hls_kernel.hpp"
#include "variants/convolve/sample.hpp"
#include "variants/sort/hls_kernel.hpp"

using namespace ec::lib::detail;

TEST_CASE("the merge sorts take any length up to their capacity, and touch nothing after it") {
  std::mt19937_64 random(1);
  const auto check = [&]<class Key>(void (*kernel)(Key*, std::uint64_t), std::size_t n) {
    std::vector<Key> keys(n + 1);
    for (Key& each : keys) each = static_cast<Key>(random() % 3 == 0 ? 7 : random());
    std::vector<Key> expected = keys;
    std::sort(expected.data(), expected.data() + n);
    kernel(keys.data(), n);
    CHECK((keys == expected));
  };
  for (const std::size_t n : {0U, 1U, 2U, 3U, 1024U, 1025U, 5000U}) {
    check(ec_sort32, n);
    check(ec_sort64, n);
  }
  check(ec_sort32, hls_sort_capacity);
}

TEST_CASE("the shift register gives the reference's convolution") {
  std::mt19937_64 random(1);
  const auto noise = [&](std::size_t n) {
    std::vector<float> values(n);
    for (float& each : values) each = static_cast<float>(test::unit(random));
    return values;
  };
  for (const std::size_t length : {1U, 100U, 1001U}) {
    for (const std::size_t taps : {1UL, 2UL, 7UL, hls_taps}) {
      const auto signal = noise(length);
      const auto kernel = noise(taps);
      std::vector<float> expected(length);
      for (std::size_t i = 0; i < length; ++i) {
        expected[i] = convolved_sample(signal.data(), length, kernel.data(), taps, i);
      }
      std::vector<float> out(length);
      ec_convolve(signal.data(), kernel.data(), out.data(), length, taps);
      CHECK(test::difference(out, expected, 1e-4) == "");
    }
  }
}
