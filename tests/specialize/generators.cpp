#include "tests/specialize/generators.hpp"

#include <cmath>
#include <random>
#include <stdexcept>

namespace made {

void fir_code(std::span<const float> taps, gen::span<const float> in, gen::span<float> out) {
  gen::for_each(out.size(), [&](gen::index i) {
    gen::value<float> sum{};
    for (std::size_t j = 0; j < taps.size(); ++j) {
      if (taps[j] != 0) sum += taps[j] * in[i + j];
    }
    out[i] = sum;
  });
}

gen::value<std::int64_t> tagged_code(std::int64_t a, std::int64_t b) {
  if (const auto hook = on_recording.load()) hook();
  return gen::value<std::int64_t>(static_cast<std::uint64_t>(a) +
                                  (2 * static_cast<std::uint64_t>(b)));
}

gen::value<bool> attempt_code(fault wanted, gen::value<int> x) {
  if (wanted == fault::throws) throw std::domain_error("no such window");
  if (wanted == fault::throws_int) throw 1;
  if (wanted == fault::branches) return x > 0 ? x < 5 : x > 5;
  while (wanted == fault::too_large) x *= x;
  if (wanted == fault::escapes) gen::for_each(x, [&](gen::index i) { x += i; });
  if (wanted == fault::recurses) return gen::value<bool>(tagged(77, 77) < 0);
  return x > 0;
}

EC_VARIANT(power)
double power_portable(double x, unsigned n) { return std::pow(x, n); }

EC_VARIANT(fir)
void fir_portable(std::span<const float> in, std::span<const float> taps, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    float sum = 0;
    for (std::size_t j = 0; j < taps.size(); ++j) sum += taps[j] * in[i + j];
    out[i] = sum;
  }
}

EC_ADAPTER(fir)
std::tuple<std::vector<float>, std::vector<float>, std::vector<float>> fir_inputs(
    std::size_t size, std::mt19937_64& random) {
  std::vector<float> taps(5);
  std::vector<float> in(size + taps.size());
  for (float& each : taps) each = static_cast<float>(random() % 100);
  for (float& each : in) each = static_cast<float>(random() % 100);
  return {in, taps, std::vector<float>(size)};
}

EC_STRATEGY(scale)
std::string_view scale_strategy(std::span<std::int32_t> /*values*/, std::int32_t factor) {
  return factor != 1 ? "scale_generated" : "";
}

EC_VARIANT(tagged)
std::int64_t tagged_portable(std::int64_t a, std::int64_t b, const std::function<void()>& during) {
  if (during) during();
  return -(a + (2 * b));
}

EC_VARIANT(attempt)
bool attempt_portable(fault /*wanted*/) { return false; }

EC_VARIANT(scale)
EC_RANK(1)
std::size_t scale_portable(std::span<std::int32_t> values, std::int32_t factor) {
  for (std::int32_t& each : values) each *= factor;
  return 1;
}

}  // namespace made
