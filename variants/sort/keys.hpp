// Floating-point values are sorted as integers. That gives NaN and -0.0 a definite place, and keeps
// them, and the infinities, from vqsort, whose floating-point minimum and padding would change
// them.
#pragma once

#include <cstring>
#include <ec/context.hpp>
#include <span>

#include "variants/common/order.hpp"

namespace ec::lib::detail {

/// Folding leaves so many NaNs below -inf. Subtracting their number wraps them round to the top.
template <class Real>
inline constexpr auto negative_nans =
    (key_of<Real>{1} << (std::numeric_limits<Real>::digits - 1)) - 1;

template <class T>
key_of<T> load_key(const T* from) {
  std::make_unsigned_t<key_of<T>> bits = 0;
  std::memcpy(&bits, from, sizeof bits);
  if constexpr (std::is_floating_point_v<T>) bits = fold_sign(bits) - negative_nans<T>;
  return static_cast<key_of<T>>(bits);
}

template <class T>
void store_value(key_of<T> key, T* to) {
  auto bits = static_cast<std::make_unsigned_t<key_of<T>>>(key);
  if constexpr (std::is_floating_point_v<T>)
    bits = fold_sign<decltype(bits)>(bits + negative_nans<T>);
  std::memcpy(to, &bits, sizeof bits);
}

/// Rewrites each element in place. It is inlined for the sake of its caller's vectors.
template <bool ToKeys, class Real>
[[gnu::always_inline]] inline void recode(std::span<Real> values) {
  for (Real& value : values) {
    auto* const key = reinterpret_cast<key_of<Real>*>(&value);
    ToKeys ? store_value(load_key(&value), key) : store_value(load_key(key), &value);
  }
}

/// Calls `sort` with the values as integers. They are recoded on the cores of `ctx`, if there is
/// one.
template <class T, class Sort>
void with_keys(context* ctx, std::span<T> values, const Sort& sort) {
  if constexpr (std::is_integral_v<T>) {
    sort(values);
  } else {
    const auto recode_all = [&](auto to_keys) {
      if (ctx == nullptr) return recode<to_keys>(values);
      ctx->parallel_for(values.size(), [&](std::size_t begin, std::size_t end) {
        recode<to_keys>(values.subspan(begin, end - begin));
      });
    };
    recode_all(std::true_type{});
    try {
      sort(std::span(reinterpret_cast<key_of<T>*>(values.data()), values.size()));
    } catch (...) {
      recode<false>(values);
      throw;
    }
    recode_all(std::false_type{});
  }
}

template <class T, class Sort>
void with_keys(std::span<T> values, const Sort& sort) {
  with_keys(nullptr, values, sort);
}

}  // namespace ec::lib::detail
