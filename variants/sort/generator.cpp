#include "variants/sort/generator.hpp"

#include <memory>

#include "variants/common/staged_network.hpp"

namespace ec::lib::detail {

template <class Key>
void sort_code(std::size_t length, gen::span<Key> keys) {
  const auto network = std::make_unique<large_network>();
  network->sort(length);
  const auto sorted = stage_network(*network, [&](std::size_t wire) { return keys[wire]; });
  for (std::size_t i = 0; i < length; ++i) keys[i] = sorted[i];
}

template void sort_code(std::size_t, gen::span<std::int32_t>);
template void sort_code(std::size_t, gen::span<std::int64_t>);

}  // namespace ec::lib::detail
