#pragma once

#include <ec/cuda.hpp>
#include <ec/lib/sort.hpp>

#include "variants/sort/keys.hpp"

namespace ec::lib::detail {

template <class Key>
void cub_sort(cuda_device& device, std::span<Key> keys);

template <class T>
EC_VARIANT(sort)
EC_REQUIRES(values.size() >= 1 << 12, values.size() < 1U << 31, ec::cuda(2 * values.size_bytes()))
EC_RANK(-2)
void sort_cuda(context& ctx, std::span<T> values) {
  with_keys(values, [&](auto keys) { cub_sort(ctx.cuda(), keys); });
}

}  // namespace ec::lib::detail
