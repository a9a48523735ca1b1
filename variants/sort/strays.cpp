// For values that are in order, or nearly.
#include "variants/sort/strays.hpp"

#include <ec/lib/sort.hpp>

#include "variants/sort/kernels.hpp"

#define EC_HIGHWAY_FILE "variants/sort/strays.cpp"
#include <ec/highway_targets.hpp>

#include "variants/sort/keys-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

#define EC_LIB_SORT_OF(T)                                                                    \
  EC_HIGHWAY_VARIANT(sort)                                                                   \
  EC_REQUIRES(values.size() >= least_for_strays, looks_sorted(values))                       \
  EC_RANK(3)                                                                                 \
  void sort_strays(std::span<T> values) {                                                    \
    if (are_in_order<T>(reinterpret_cast<key_of<T>*>(values.data()), values.size())) return; \
    with_keys(values, [](auto keys) { stray_sort(keys); });                                  \
  }
EC_LIB_SORT_OF(std::int32_t)
EC_LIB_SORT_OF(std::int64_t)
EC_LIB_SORT_OF(float)
EC_LIB_SORT_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
