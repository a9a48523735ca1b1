#include <ec/lib/convolve.hpp>

#include "tests/lib/support.hpp"

using floats = std::vector<float>;
using test::difference;

namespace {

floats noise(std::size_t size, std::mt19937_64& random) {
  floats values(size);
  for (float& each : values) each = static_cast<float>(test::unit(random));
  return values;
}

floats by_definition(const floats& signal, const floats& kernel) {
  floats out(signal.size());
  for (std::ptrdiff_t i = 0; i < std::ssize(signal); ++i) {
    double sum = 0;
    for (std::ptrdiff_t j = 0; j < std::ssize(kernel); ++j) {
      const auto at =
          std::clamp(i + ((std::ssize(kernel) - 1) / 2) - j, 0L, std::ssize(signal) - 1);
      sum += double{kernel.data()[j]} * signal.data()[at];
    }
    out.data()[i] = static_cast<float>(sum);
  }
  return out;
}

}  // namespace

TEST_CASE("every variant convolves, also in place") {
  test::every_variant convolve(ec::bundle_of<ec::lib::convolve>());
  const auto check = [&](const floats& signal, const floats& kernel, const floats& expected) {
    INFO(signal.size(), " by ", kernel.size());
    floats out(signal.size());
    convolve.that_takes(std::tuple(signal, kernel, std::span(out)), [&](const auto& call) {
      std::ranges::fill(out, 7);
      call(signal, kernel, out);
      CHECK(difference(out, expected, 1e-3) == "");
      if (kernel.size() > 100) return;
      std::ranges::copy(signal, out.begin());
      call(out, kernel, out);
      CHECK(difference(out, expected, 1e-3) == "");
    });
  };
  check({}, {1}, {});
  check({5}, {1, 2, 3}, {30});
  check({0, 0, 1, 0, 0}, {1, 2, 3}, {0, 1, 2, 3, 0});
  check({0, 0, 1, 0, 0}, {1, 2, 3, 4}, {0, 1, 2, 3, 4});
  check({1, 2, 3}, {1, 0, 0}, {2, 3, 3});

  std::mt19937_64 random(1);
  for (const auto& [length, taps] :
       {std::pair(7U, 30U), {91U, 1U}, {1025U, 32U}, {2100U, 5U}, {2051U, 255U}, {24'001U, 36U}}) {
    const floats signal = noise(length, random);
    const floats kernel = noise(taps, random);
    check(signal, kernel, by_definition(signal, kernel));
  }
  CHECK(convolve.unreached() == "");
}

TEST_CASE("a kernel longer than one transform is applied in pieces") {
  std::mt19937_64 random(1);
  const floats signal = noise(12'000, random);
  floats kernel(9001);
  kernel[3] = 1;
  kernel[8999] = 2;
  floats expected(signal.size());
  for (std::size_t i = 0; i < signal.size(); ++i) {
    expected[i] =
        signal[std::min(i + 4497, signal.size() - 1)] + (2 * signal[std::max(i, 4499UL) - 4499]);
  }
  floats out(signal.size());
  ec::lib::convolve(signal, kernel, out);
  CHECK(difference(out, expected, 1e-4) == "");
}

TEST_CASE("a NaN or a huge value spoils only the results that it is a term of") {
  std::mt19937_64 random(1);
  const floats kernel = noise(64, random);
  for (const float odd : {NAN, INFINITY, 1e30F}) {
    floats signal = noise(2000, random);
    signal[1000] = odd;
    floats expected = by_definition(signal, kernel);
    floats out(signal.size());
    ec::lib::convolve(signal, kernel, out);
    CHECK_FALSE(std::abs(out[1000]) < 1e20);
    for (std::size_t i = 969; i < 1033; ++i) out[i] = expected[i] = 0;
    CHECK(difference(out, expected, 1e-3) == "");
  }
}

TEST_CASE("convolve refuses an empty kernel, and an output of another length") {
  floats out{7, 7};
  CHECK(test::message_of<std::invalid_argument>([&] { ec::lib::convolve(out, {}, out); }) ==
        "ec::lib::convolve: the kernel is empty");
  CHECK(test::message_of<std::invalid_argument>([&] { ec::lib::convolve(floats(3), out, out); }) ==
        "ec::lib::convolve: the signal has 3 samples, but out has 2");
  CHECK(out == floats{7, 7});
}
