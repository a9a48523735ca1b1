// The same kernels as a user would write them, at -O3 -march=native.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace plain {

/// With `omp simd` and -ffast-math, so that they call libmvec.
void black_scholes(std::size_t n, const float* spot, const float* strike, const float* years,
                   float* price);
void black_scholes(std::size_t n, const double* spot, const double* strike, const double* years,
                   double* price);

void softmax(std::size_t rows, std::size_t columns, const float* in, float* out);
/// It leaves the border alone.
void jacobi(std::size_t rows, std::size_t columns, const float* in, float* out);
void prefix_sum(std::size_t n, const int* in, int* out);
void prefix_sum(std::size_t n, const float* in, float* out);
void eigen_csr_times(int rows, int columns, const int* starts, const int* indices,
                     const float* values, const float* x, float* y);
void count_21_mers(std::size_t n, const std::uint8_t* bases,
                   std::unordered_map<std::uint64_t, std::uint32_t>& found);

}  // namespace plain
