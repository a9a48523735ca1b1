// The algorithms behind ec::lib::sort, on std::int32_t and std::int64_t.
#pragma once

#include <ec/context.hpp>
#include <span>

namespace ec::lib::detail {

template <class Key>
void insertion_sort(std::span<Key> keys);

template <class Key>
void vector_sort(std::span<Key> keys);

/// Partitions on all cores, then calls the bundle on each side with a part of them.
template <class Key>
void split_sort(context& ctx, std::span<Key> keys);

}  // namespace ec::lib::detail
