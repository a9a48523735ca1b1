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

}  // namespace peer
