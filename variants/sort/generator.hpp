// ec::lib::sort, by a sorting network that is made for the length.
#pragma once

#include <ec/lib/sort.hpp>
#include <ec/specialize.hpp>

#include "variants/sort/kernels.hpp"
#include "variants/sort/keys.hpp"

namespace ec::lib::detail {

template <class Key>
void sort_code(std::size_t length, gen::span<Key> keys);

// Scalar, so it ranks below the SIMD sorts.
template <class T>
EC_GENERATOR(sort)
EC_REQUIRES(values.size() > largest_network, values.size() <= 64)
auto sort_generated(std::span<T> values) {
  return gen::specialize<sort_code<key_of<T>>>(values.size()).drive([=](const auto& sort_keys) {
    with_keys(values, sort_keys);
  });
}

}  // namespace ec::lib::detail
