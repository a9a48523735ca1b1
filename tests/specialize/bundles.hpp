#pragma once

#include <atomic>
#include <cstdint>
#include <ec/bundle.hpp>
#include <functional>
#include <span>

namespace made {

EC_BUNDLE
double power(double x, unsigned n);

/// out[i] is the sum of taps[j] * in[i + j].
EC_BUNDLE
EC_METRIC(out.size())
void fir(std::span<const float> in, std::span<const float> taps, std::span<float> out);

/// Returns `a + 2 * b` from a kernel, and its negative from the portable variant. `during` is
/// called from within the variant.
EC_BUNDLE
std::int64_t tagged(std::int64_t a, std::int64_t b, const std::function<void()>& during = {});

enum class fault : std::uint8_t {
  none,
  throws,
  throws_int,
  branches,
  too_large,
  escapes,
  recurses
};

/// Whether the kernel ran.
EC_BUNDLE
bool attempt(fault wanted);

/// It has only a generator.
EC_BUNDLE
int alone(int n);

/// Multiplies on all cores, and returns how many those were.
EC_BUNDLE
std::size_t scale(std::span<std::int32_t> values, std::int32_t factor);

/// Runs at the start of the code template of `tagged`.
inline std::atomic<void (*)()> on_recording{nullptr};

}  // namespace made
