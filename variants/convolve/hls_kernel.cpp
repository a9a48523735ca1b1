// The FPGA's convolution, for Vitis HLS: a shift register that takes a sample a cycle. See
// docs/library.md. It is plain C++ as well, and the tests run it on the host.
#include "variants/convolve/hls_kernel.hpp"

extern "C" void ec_convolve(const float* signal, const float* kernel, float* out,
                            std::uint64_t length, std::uint64_t taps) {
#pragma HLS INTERFACE m_axi port = signal offset = slave bundle = from
#pragma HLS INTERFACE m_axi port = kernel offset = slave bundle = from
#pragma HLS INTERFACE m_axi port = out offset = slave bundle = to
  using ec::lib::detail::hls_taps;
  float weights[hls_taps];
  float recent[hls_taps];
#pragma HLS ARRAY_PARTITION variable = weights complete
#pragma HLS ARRAY_PARTITION variable = recent complete
  for (std::uint64_t j = 0; j < hls_taps; ++j) {
    weights[j] = j < taps ? kernel[j] : 0;
    recent[j] = signal[0];
  }
  const std::uint64_t delay = (taps - 1) / 2;
  for (std::uint64_t i = 0; i < length + delay; ++i) {
#pragma HLS PIPELINE II = 1
    for (std::uint64_t j = hls_taps - 1; j != 0; --j) recent[j] = recent[j - 1];
    if (i < length) recent[0] = signal[i];
    float sum = 0;
    for (std::uint64_t j = 0; j < hls_taps; ++j) sum += j < taps ? weights[j] * recent[j] : 0;
    if (i >= delay) out[i - delay] = sum;
  }
}
