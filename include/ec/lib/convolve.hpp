// Convolves a signal with a kernel of m taps. `out` is as long as the signal, whose ends replicate:
//
//   out[i] = the sum over j of kernel[j] * signal[i + (m - 1) / 2 - j]
//
// A long kernel goes through an FFT, whose rounding error is relative to the largest values within
// about 12 m places, and not to each result. A NaN or an infinity spreads no further than the sum
// says.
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
