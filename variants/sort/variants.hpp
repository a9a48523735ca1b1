// The host's variants of ec::lib::sort. Each template serves all four overloads.
//
// A size in a clause is where the variant starts to pay on a fast machine. A plan can only raise
// it.
#pragma once

#include <algorithm>
#include <ec/lib/sort.hpp>

#include "variants/sort/kernels.hpp"
#include "variants/sort/keys.hpp"

namespace ec::lib::detail {

template <class T>
EC_VARIANT(sort)
EC_REQUIRES(values.size() <= largest_network)
EC_RANK(4)
void sort_network(std::span<T> values) { network_sort(values); }

template <class T>
EC_VARIANT(sort)
EC_REQUIRES(values.size() >= 1 << 14, ec::cores(2))
EC_RANK(2)
void sort_threads(context& ctx, std::span<T> values) { parallel_quicksort(ctx, values); }

template <class T>
EC_VARIANT(sort)
EC_REQUIRES(values.size() <= 24)
void sort_small(std::span<T> values) {
  with_keys(values, [](auto keys) { insertion_sort(keys); });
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
EC_REQUIRES(values.size() >= 32 * sizeof(T))
EC_MAY_DECLINE
void sort_radix(std::span<T> values) {
  with_keys(values, [](auto keys) { radix_sort(keys); });
}

template <class T>
EC_VARIANT(sort)
EC_REFERENCE
void sort_portable(std::span<T> values) {
  with_keys(values, [](auto keys) { std::sort(keys.begin(), keys.end()); });
}

// The rest run only where a plan finds them faster.

template <class T>
EC_VARIANT(sort)
EC_REQUIRES(values.size() >= 1 << 14, ec::cores(2))
EC_RANK(-1)
void sort_merge_threads(context& ctx, std::span<T> values) {
  with_keys(&ctx, values, [&](auto keys) { merge_sort(ctx, keys); });
}

// It brings what is too large for a device within that device's reach.
template <class T>
EC_VARIANT(sort)
EC_REQUIRES(values.size() > 1 << 19)
EC_RANK(-1)
void sort_halves(std::span<T> values) {
  context alone;
  with_keys(values, [&](auto keys) { merge_sort(alone, keys); });
}

}  // namespace ec::lib::detail
