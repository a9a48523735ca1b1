// Convolves a signal with a kernel of m taps. `out` is as long as the signal, whose ends replicate:
//
//   out[i] = the sum over j of kernel[j] * signal[i + (m - 1) / 2 - j]
//
// The error of each result is relative to the magnitudes of its own terms, and a NaN or an infinity
// spreads no further than the sum says. A long kernel goes through an FFT, except near values so
// much larger that their rounding would show: there the time is that of the direct sum.
#pragma once

#include <ec/bundle.hpp>
#include <span>

namespace ec::lib {

// Plans tell apart kernels of up to 7, 31, 127 and more taps.
EC_BUNDLE
EC_METRIC(signal.size())
EC_PLAN_KEY((kernel.size() > 7) + (kernel.size() > 31) + (kernel.size() > 127))
EC_API void convolve(std::span<const float> signal, std::span<const float> kernel,
                     std::span<float> out);

}  // namespace ec::lib
