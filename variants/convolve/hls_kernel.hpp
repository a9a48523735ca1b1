#pragma once

#include <cstdint>

namespace ec::lib::detail {

/// The FPGA has a multiplier for each.
inline constexpr std::uint64_t hls_taps = 256;

}  // namespace ec::lib::detail

extern "C" void ec_convolve(const float* signal, const float* kernel, float* out,
                            std::uint64_t length, std::uint64_t taps);
