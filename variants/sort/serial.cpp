#include <hwy/contrib/sort/vqsort.h>

#include <array>
#include <cstdint>
#include <utility>

#include "variants/common/networks.hpp"
#include "variants/common/scratch.hpp"
#include "variants/sort/kernels.hpp"
#include "variants/sort/keys.hpp"

namespace ec::lib::detail {
namespace {

template <class T, std::size_t Count>
void sort_exactly([[maybe_unused]] T* values) {
  if constexpr (Count > 1) {
    using key = key_of<T>;
    constexpr const auto& network = sorting_network<Count>;
    key wires[Count];
#pragma GCC unroll 1024
    for (std::size_t i = 0; i < Count; ++i) wires[i] = load_key(values + i);
#pragma GCC unroll 1024
    for (std::size_t s = 0; s < network.size; ++s) {
      const auto [low, high] = network.steps[s];
      const key a = wires[low];
      const key b = wires[high];
      wires[low] = std::min(a, b);
      // Since g++ makes a branch of a minimum and a maximum with the same operands.
      wires[high] = a ^ b ^ wires[low];
    }
#pragma GCC unroll 1024
    for (std::size_t i = 0; i < Count; ++i)
      store_value(wires[network.outputs.wires[i]], values + i);
  }
}

}  // namespace

template <class T>
void network_sort(std::span<T> values) {
  static constexpr auto by_size = []<std::size_t... Count>(std::index_sequence<Count...>) {
    return std::array{sort_exactly<T, Count>...};
  }(std::make_index_sequence<largest_network + 1>());
  by_size[values.size()](values.data());
}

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

// A counting sort on each byte from the lowest, except those in which all the keys agree.
template <class Key>
void radix_sort(std::span<Key> keys) {
  scratch<Key> spare;
  try {
    spare = scratch<Key>(keys.size());
  } catch (const std::bad_alloc&) {
    throw declined("there is no memory for a copy");
  }
  const auto digit = [](Key key, std::size_t place) {
    return ((key >> (8 * place)) & 255) ^ (place + 1 == sizeof(Key) ? 128 : 0);
  };
  std::size_t counts[sizeof(Key)][256] = {};
  for (const Key key : keys) {
    for (std::size_t place = 0; place < sizeof(Key); ++place) ++counts[place][digit(key, place)];
  }
  std::span<Key> from = keys;
  std::span<Key> to = spare.span();
  for (std::size_t place = 0; place < sizeof(Key); ++place) {
    if (counts[place][digit(from[0], place)] == keys.size()) continue;
    std::size_t start = 0;
    for (std::size_t& count : counts[place]) count = std::exchange(start, start + count);
    for (const Key key : from) to[counts[place][digit(key, place)]++] = key;
    std::swap(from, to);
  }
  if (from.data() != keys.data()) std::ranges::copy(from, keys.data());
}

template void network_sort(std::span<std::int32_t>);
template void network_sort(std::span<std::int64_t>);
template void network_sort(std::span<float>);
template void network_sort(std::span<double>);
template void radix_sort(std::span<std::int32_t>);
template void radix_sort(std::span<std::int64_t>);
template void insertion_sort(std::span<std::int32_t>);
template void insertion_sort(std::span<std::int64_t>);
template void vector_sort(std::span<std::int32_t>);
template void vector_sort(std::span<std::int64_t>);

}  // namespace ec::lib::detail
