// The FPGA's merge sort, for Vitis HLS. See docs/library.md. It is plain C++ as well, and the tests
// run it on the host.
#include "variants/sort/hls_kernel.hpp"

namespace {

/// Merges each pair of neighbouring runs, at a key a cycle.
template <class Key>
void merge_runs(const Key* from, Key* to, std::uint64_t n, std::uint64_t run) {
  for (std::uint64_t start = 0; start < n; start += 2 * run) {
    const std::uint64_t middle = start + run < n ? start + run : n;
    const std::uint64_t end = middle + run < n ? middle + run : n;
    std::uint64_t left = start;
    std::uint64_t right = middle;
    for (std::uint64_t i = start; i < end; ++i) {
#pragma HLS PIPELINE II = 1
      const bool takes_left = right == end || (left != middle && from[left] <= from[right]);
      to[i] = from[takes_left ? left++ : right++];
    }
  }
}

template <class Key>
void merge_sort(Key* keys, std::uint64_t n) {
  static Key banks[2][ec::lib::detail::hls_sort_capacity];
#pragma HLS ARRAY_PARTITION variable = banks dim = 1 complete
#pragma HLS BIND_STORAGE variable = banks type = ram_t2p impl = uram
  for (std::uint64_t i = 0; i < n; ++i) banks[0][i] = keys[i];
  int full = 0;
  for (std::uint64_t run = 1; run < n; run *= 2, full = 1 - full) {
    merge_runs(banks[full], banks[1 - full], n, run);
  }
  for (std::uint64_t i = 0; i < n; ++i) keys[i] = banks[full][i];
}

}  // namespace

extern "C" void ec_sort32(std::int32_t* keys, std::uint64_t n) {
#pragma HLS INTERFACE m_axi port = keys offset = slave bundle = gmem
  merge_sort(keys, n);
}

extern "C" void ec_sort64(std::int64_t* keys, std::uint64_t n) {
#pragma HLS INTERFACE m_axi port = keys offset = slave bundle = gmem
  merge_sort(keys, n);
}
