// Floating-point values are sorted as integers. That gives NaN and -0.0 a definite place, and keeps
// them, and the infinities, from vqsort, whose floating-point minimum and padding would change
// them.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <type_traits>

namespace ec::lib::detail {

template <class Real>
using key_of = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

/// Turns sign and magnitude into two's complement order, and back: it is its own inverse.
template <class Bits>
constexpr Bits fold_sign(Bits bits) {
  const auto negative = static_cast<Bits>(std::make_signed_t<Bits>(bits) >> (sizeof(Bits) * 8 - 1));
  return bits ^ (negative >> 1);
}

/// Rewrites each element in place. Folding leaves the negative NaNs below -inf; subtracting their
/// number wraps them round to the top.
template <bool ToKeys, class Real>
void recode(std::span<Real> values) {
  using bits_type = std::make_unsigned_t<key_of<Real>>;
  constexpr bits_type negative_nans = (bits_type{1} << (std::numeric_limits<Real>::digits - 1)) - 1;
  for (Real& value : values) {
    bits_type bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    bits = ToKeys ? fold_sign(bits) - negative_nans : fold_sign<bits_type>(bits + negative_nans);
    std::memcpy(&value, &bits, sizeof bits);
  }
}

/// Calls `sort` with the values as integers. `each(n, body)` runs `body` on ranges that cover them.
template <class T, class Sort, class Each>
void with_keys(std::span<T> values, const Sort& sort, const Each& each) {
  if constexpr (std::is_integral_v<T>) {
    sort(values);
  } else {
    const auto recode_all = [&](auto to_keys) {
      each(values.size(), [&](std::size_t begin, std::size_t end) {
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
  with_keys(values, sort, [](std::size_t n, const auto& body) { body(0, n); });
}

}  // namespace ec::lib::detail
