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

/// Rewrites each element in place. It is inlined for the sake of its caller's vectors.
template <bool ToKeys, class Real>
[[gnu::always_inline]] inline void recode(std::span<Real> values) {
  using bits_type = std::make_unsigned_t<key_of<Real>>;
  constexpr bits_type nans = negative_nans<Real>;
  for (Real& value : values) {
    bits_type bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    bits = ToKeys ? fold_sign(bits) - nans : fold_sign<bits_type>(bits + nans);
    std::memcpy(&value, &bits, sizeof bits);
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
