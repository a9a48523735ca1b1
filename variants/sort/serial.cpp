#include <hwy/contrib/sort/vqsort.h>

#include <cstdint>

#include "variants/sort/kernels.hpp"

namespace ec::lib::detail {

// Each new key passes through the whole sorted part by minimum and maximum. That is twice the
// comparisons of stopping early, but none can be mispredicted.
template <class Key>
void insertion_sort(std::span<Key> keys) {
  for (std::size_t sorted = 1; sorted < keys.size(); ++sorted) {
    Key carried = keys[sorted];
    for (Key& resident : keys.first(sorted)) {
      const Key here = resident;
      resident = here < carried ? here : carried;
      carried = here < carried ? carried : here;
    }
    keys[sorted] = carried;
  }
}

template <class Key>
void vector_sort(std::span<Key> keys) {
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
}

template void insertion_sort(std::span<std::int32_t>);
template void insertion_sort(std::span<std::int64_t>);
template void vector_sort(std::span<std::int32_t>);
template void vector_sort(std::span<std::int64_t>);

}  // namespace ec::lib::detail
