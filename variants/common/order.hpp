// The order that sort, merge and partition share, as a comparison of integers.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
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

/// Any greater magnitude is a NaN.
template <class Real>
inline constexpr auto infinity_bits =
    std::bit_cast<key_of<Real>>(std::numeric_limits<Real>::infinity());

/// All NaNs get the greatest key.
template <class T>
constexpr key_of<T> order_key(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value;
  } else {
    constexpr auto greatest = std::numeric_limits<key_of<T>>::max();
    const auto bits = std::bit_cast<key_of<T>>(value);
    const auto folded = fold_sign(static_cast<std::make_unsigned_t<key_of<T>>>(bits));
    return (bits & greatest) > infinity_bits<T> ? greatest : static_cast<key_of<T>>(folded);
  }
}

inline constexpr auto comes_before = [](auto a, auto b) { return order_key(a) < order_key(b); };

}  // namespace ec::lib::detail
