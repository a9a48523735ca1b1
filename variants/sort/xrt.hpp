#pragma once

#include <ec/lib/sort.hpp>
#include <ec/xrt.hpp>

#include "variants/sort/hls_kernel.hpp"
#include "variants/sort/keys.hpp"

namespace ec::lib::detail {

template <class T>
inline constexpr const char* hls_sort_name = sizeof(T) == 4 ? "ec_sort32" : "ec_sort64";

template <class T>
EC_VARIANT(sort)
EC_REQUIRES(values.size() >= 1 << 12, values.size() <= hls_sort_capacity, ec::xrt(hls_sort_name<T>))
EC_RANK(-2)
void sort_xrt(context& ctx, std::span<T> values) {
  with_keys(values,
            [&](auto keys) { ctx.xrt().run(hls_sort_name<T>, keys, std::uint64_t{keys.size()}); });
}

}  // namespace ec::lib::detail
