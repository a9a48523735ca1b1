// The algorithms behind ec::lib::sort, on std::int32_t and std::int64_t.
#pragma once

#include <ec/context.hpp>
#include <span>

namespace ec::lib::detail {

inline constexpr std::size_t largest_network = 16;
inline constexpr std::size_t least_for_strays = 257;

/// It takes floating-point values too.
template <class T>
void network_sort(std::span<T> values);

template <class Key>
void insertion_sort(std::span<Key> keys);

template <class Key>
void vector_sort(std::span<Key> keys);

/// Declines, with the keys untouched, if there is no memory for a copy of them.
template <class Key>
void radix_sort(std::span<Key> keys);

// These call the bundle on parts of the keys.

/// Partitions on all cores, and then sorts each side with a part of them. It takes floating-point
/// values too.
template <class Key>
void parallel_quicksort(context& ctx, std::span<Key> keys);

/// Sorts two parts, each with a part of the cores, and merges them on all.
template <class Key>
void merge_sort(context& ctx, std::span<Key> keys);

/// Takes out the keys that are out of order, sorts those, and merges them back.
template <class Key>
void stray_sort(std::span<Key> keys);

}  // namespace ec::lib::detail
