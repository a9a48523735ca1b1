#include "benchmarks/loops/dense.hpp"

namespace dense {
namespace {

void product(matrix& out, matrix& /*spare*/, const matrix& a, const matrix& b, int n) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      out[i][j] = 0;
      for (int k = 0; k < n; ++k) out[i][j] += a[i][k] * b[k][j];
    }
  }
}

void gram(matrix& out, matrix& /*spare*/, const matrix& a, const matrix& /*b*/, int n) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j <= i; ++j) {
      out[i][j] = 0;
      for (int k = 0; k < n; ++k) out[i][j] += a[k][i] * a[k][j];
    }
  }
}

void diffuse(matrix& out, matrix& spare, const matrix& a, const matrix& /*b*/, int n) {
  for (int step = 0; step < 40; ++step) {
    const matrix& from = step == 0 ? a : step % 2 == 0 ? out : spare;
    matrix& to = step % 2 == 0 ? spare : out;
    for (int y = 1; y < n - 1; ++y) {
      for (int x = 1; x < n - 1; ++x)
        to[y][x] = (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
    }
  }
}

void distances(matrix& out, matrix& /*spare*/, const matrix& a, const matrix& /*b*/, int n) {
  for (int p = 0; p < n; ++p) {
    for (int q = p; q < n; ++q) {
      double sum = 0;
      for (int d = 0; d < n; ++d) sum += __builtin_fabs(a[p][d] - a[q][d]);
      out[p][q] = out[q][p] = sum;
    }
  }
}

void transpose(matrix& out, matrix& /*spare*/, const matrix& a, const matrix& b, int n) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) out[i][j] = a[j][i] + b[i][j];
  }
}

/// Each row is a recurrence.
void smooth(matrix& out, matrix& /*spare*/, const matrix& a, const matrix& b, int n) {
  for (int y = 0; y < n; ++y) {
    double level = 0;
    for (int x = 0; x < n; ++x) out[y][x] = level = (level + a[y][x]) / b[y][x] / 2;
  }
}

/// Nothing here is independent.
void relax(matrix& out, matrix& /*spare*/, const matrix& a, const matrix& /*b*/, int n) {
  for (int y = 1; y < n; ++y) {
    for (int x = 1; x < n; ++x) out[y][x] = (out[y - 1][x] + out[y][x - 1] + a[y][x]) / 4;
  }
}

}  // namespace

const kernel_table TABLE{{{"matrix product", product},
                          {"Gram matrix", gram},
                          {"diffusion", diffuse},
                          {"all distances", distances},
                          {"transpose and add", transpose},
                          {"smoothing of rows", smooth},
                          {"relaxation in place", relax}}};

}  // namespace dense
