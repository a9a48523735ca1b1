#include <cblas.h>
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>
#include <tbb/parallel_sort.h>

#include "benchmarks/library/peers.hpp"

namespace peer {

void vqsort(std::span<std::int32_t> values) {
  static const hwy::Sorter sorter;
  sorter(values.data(), values.size(), hwy::SortAscending());
}

void narrow_vqsort(std::span<std::int32_t> values) {
  hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  vqsort(values);
  hwy::DisableTargets(0);
}

void tbb_sort(std::span<std::int32_t> values) { tbb::parallel_sort(values.begin(), values.end()); }

void openblas_matmul(const float* a, const float* b, float* c, std::size_t n) {
  const auto side = static_cast<int>(n);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, a, side, b, side, 0,
              c, side);
}

}  // namespace peer
