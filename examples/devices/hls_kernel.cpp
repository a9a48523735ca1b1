// The FPGA kernel, for Vitis HLS:
//   v++ -c -t hw --platform PLATFORM -k scale hls_kernel.cpp -o scale.xo
//   v++ -l -t hw --platform PLATFORM scale.xo -o scale.xclbin
// It is plain C++ as well, and the tests run it on the host.
#include <cstdint>

extern "C" void scale(float* v, std::uint64_t n, float factor) {
#pragma HLS INTERFACE m_axi port = v offset = slave bundle = gmem
  // Reading a tile and then writing it lets both be bursts; in one loop each would wait for the
  // other.
  constexpr std::uint64_t tile_size = 1024;
  float tile[tile_size];
  for (std::uint64_t start = 0; start < n; start += tile_size) {
    const std::uint64_t count = n - start < tile_size ? n - start : tile_size;
    for (std::uint64_t i = 0; i < count; ++i) {
#pragma HLS PIPELINE II = 1
      tile[i] = v[start + i] * factor;
    }
    for (std::uint64_t i = 0; i < count; ++i) {
#pragma HLS PIPELINE II = 1
      v[start + i] = tile[i];
    }
  }
}
