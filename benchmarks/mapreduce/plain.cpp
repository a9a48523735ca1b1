#include "benchmarks/mapreduce/plain.hpp"

#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace plain {

void softmax(std::size_t rows, std::size_t columns, const float* in, float* out) {
  for (std::size_t i = 0; i < rows; ++i, in += columns, out += columns) {
    const float most = *std::max_element(in, in + columns);
    float sum = 0;
    for (std::size_t j = 0; j < columns; ++j) sum += out[j] = std::exp(in[j] - most);
    for (std::size_t j = 0; j < columns; ++j) out[j] *= 1 / sum;
  }
}

void jacobi(std::size_t rows, std::size_t columns, const float* in, float* out) {
  for (std::size_t i = 1; i + 1 < rows; ++i) {
    for (std::size_t at = (i * columns) + 1; at + 1 < (i + 1) * columns; ++at)
      out[at] = 0.25F * (in[at - columns] + in[at + columns] + in[at - 1] + in[at + 1]);
  }
}

void prefix_sum(std::size_t n, const int* in, int* out) { std::inclusive_scan(in, in + n, out); }
void prefix_sum(std::size_t n, const float* in, float* out) {
  std::inclusive_scan(in, in + n, out);
}

void eigen_csr_times(int rows, int columns, const int* starts, const int* indices,
                     const float* values, const float* x, float* y) {
  const Eigen::Map<const Eigen::SparseMatrix<float, Eigen::RowMajor>> a(rows, columns, starts[rows],
                                                                        starts, indices, values);
  Eigen::VectorXf::Map(y, rows).noalias() = a * Eigen::VectorXf::Map(x, columns);
}

void count_21_mers(std::size_t n, const std::uint8_t* bases,
                   std::unordered_map<std::uint64_t, std::uint32_t>& found) {
  found = std::unordered_map<std::uint64_t, std::uint32_t>();
  std::uint64_t code = 0;
  for (std::size_t i = 0; i < n + 20; ++i) {
    code = ((code << 2) | bases[i < n ? i : i - n]) & ((std::uint64_t{1} << 42) - 1);
    if (i >= 20) ++found[code];
  }
}

}  // namespace plain
