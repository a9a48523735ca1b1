// Sorts a block of keys in registers, by the steps of block_plan.hpp.
#if defined(EC_LIB_NETWORK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_NETWORK_INL
#undef EC_LIB_NETWORK_INL
#else
#define EC_LIB_NETWORK_INL
#endif

#include "variants/common/shuffles-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

template <class V>
HWY_INLINE void exchange(V& low, V& high) {
  const V before = low;
  low = hn::Min(before, high);
  high = hn::Max(before, high);
}

template <const auto& Plan, std::size_t Step, class V, std::size_t Rows>
HWY_INLINE void take_step(V (&rows)[Rows]) {
  constexpr block_step step = Plan.steps[Step];
  constexpr std::make_index_sequence<Plan.lanes> lanes;
  V before[Rows];
  EC_LIB_UNROLLED
  for (std::size_t i = 0; i < Rows; ++i) before[i] = rows[i];
  EC_LIB_UNROLLED
  for (std::size_t low = 0; low < Rows; ++low) {
    if ((low & step.gap) != 0) continue;
    const std::size_t high = low | step.gap;
    const V a = before[low];
    const V b = before[high ^ step.mirror];
    if constexpr (step.kind == block_step::compare) {
      exchange(rows[low], rows[high]);
    } else {
      rows[low] = shuffled<step.low>(a, b, lanes);
      rows[high] = shuffled<step.high>(a, b, lanes);
    }
  }
}

template <const auto& Plan, class V, std::size_t Rows, std::size_t... Step>
HWY_INLINE void take_steps(V (&rows)[Rows], std::index_sequence<Step...> /*steps*/) {
  (take_step<Plan, Step>(rows), ...);
}

/// Afterwards the keys ascend along each row, and from one row to the next.
template <class D, std::size_t Rows>
HWY_INLINE void sort_block(D /*d*/, hn::Vec<D> (&rows)[Rows]) {
  constexpr const auto& columns = sorting_network<Rows>;
  constexpr const auto& plan = plan_for_block<Rows, hn::MaxLanes(D()), sizeof(hn::TFromD<D>)>;
  EC_LIB_UNROLLED
  for (std::size_t s = 0; s < columns.size; ++s)
    exchange(rows[columns.steps[s].low], rows[columns.steps[s].high]);
  hn::Vec<D> merged[Rows];
  EC_LIB_UNROLLED
  for (std::size_t i = 0; i < Rows; ++i) merged[i] = rows[columns.outputs.wires[i]];
  take_steps<plan>(merged, std::make_index_sequence<plan.size>());
  EC_LIB_UNROLLED
  for (std::size_t i = 0; i < Rows; ++i) rows[plan.places[i]] = merged[i];
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
