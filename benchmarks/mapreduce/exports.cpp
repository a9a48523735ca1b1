// For stencils.py.
#include "benchmarks/mapreduce/kernels.hpp"

extern "C" void jacobi_twice(const float* in, float* out, std::size_t side) {
  kernels::jacobi_twice({in, side, side}, {out, side, side});
}
