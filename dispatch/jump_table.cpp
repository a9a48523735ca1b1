#include <ec/detail/jump_table.hpp>

namespace ec::detail {
namespace {

/// A pointer to a function of any signature.
using slot [[gnu::may_alias]] = void (*)();

std::size_t width_for(std::uint64_t with_inputs) {
  return std::size_t{1} << std::popcount(with_inputs);
}

}  // namespace

std::uint8_t only_first_row[] = {};
std::uint32_t no_key_offsets[] = {};

void any_jump_table::fill_row(void* row, route order) const {
  const std::size_t width = width_for(with_inputs_);
  std::uint64_t holding = 0;
  for (std::size_t index = 0; index < width; ++index) {
    const std::uint64_t applying = (holding ^ inverted_) | ~with_inputs_;
    route step = order;
    while (*step != 0 && (*step & applying) == 0) ++step;
    const slot target = *step != 0
                            ? static_cast<const slot*>(targets_)[std::countr_zero(*step & applying)]
                            : static_cast<const slot*>(own_.slots)[width];
    __atomic_store_n(static_cast<slot*>(row) + index, target, __ATOMIC_RELAXED);
    holding = (holding - with_inputs_) & with_inputs_;  // The next subset, in order.
  }
}

void any_jump_table::fill(std::uint64_t open, const route_set* planned) {
  const std::uint64_t only[] = {open, 0};
  fill_row(own_.slots, only);
  if (planned != nullptr) {
    const std::size_t width = width_for(with_inputs_);
    const bool is_first = planned->rows.slots == nullptr;
    if (is_first) {
      planned->rows = {planned->tables.front().route_of.data(),
                       static_cast<void*>(new slot[planned->routes.size() * width]),
                       planned->key_offsets};
    }
    for (std::size_t row = planned->filled;
         row < (is_first ? planned->routes.size() : planned->known); ++row)
      fill_row(static_cast<slot*>(planned->rows.slots) + (row * width), planned->routes[row]);
    planned->filled = planned->known;
  }
  __atomic_store_n(&current_, planned != nullptr ? &planned->rows : &own_, __ATOMIC_RELEASE);
}

}  // namespace ec::detail
