// The variants of ec::lib::sort. Each template serves all four overloads.
#pragma once

#include <algorithm>
#include <ec/lib/sort.hpp>
#include <random>
#include <vector>

#include "variants/sort/kernels.hpp"
#include "variants/sort/keys.hpp"

namespace ec::lib::detail {

template <class T>
EC_VARIANT(sort)
EC_REQUIRES(values.size() <= 24)
EC_RANK(1)
void sort_small(std::span<T> values) {
  with_keys(values, [](auto keys) { insertion_sort(keys); });
}

template <class T>
EC_VARIANT(sort)
EC_REQUIRES(values.size() >= 1 << 16, ec::cores(2))
EC_RANK(1)
void sort_threads(context& ctx, std::span<T> values) {
  with_keys(
      values, [&](auto keys) { split_sort(ctx, keys); },
      [&](std::size_t n, const auto& body) { ctx.parallel_for(n, body); });
}

// vqsort picks its own instructions, and with vectors narrower than these it gains little.
template <class T>
EC_VARIANT(sort)
EC_REQUIRES(ec::cpu.avx2 || ec::cpu.neon)
void sort_vqsort(std::span<T> values) {
  with_keys(values, [](auto keys) { vector_sort(keys); });
}

template <class T>
EC_VARIANT(sort)
EC_REFERENCE
void sort_portable(std::span<T> values) {
  with_keys(values, [](auto keys) { std::sort(keys.begin(), keys.end()); });
}

template <class T>
EC_ADAPTER(sort)
std::vector<T> unsorted_values(std::size_t size, std::mt19937_64& random) {
  std::vector<T> values(size);
  for (T& each : values) each = static_cast<T>(static_cast<key_of<T>>(random()));
  return values;
}

}  // namespace ec::lib::detail
