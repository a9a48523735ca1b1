// A plan in the form that wrappers follow: from a metric to a list of variants, with no search.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace ec::detail {

/// A metric or a key as `Real`. Integers go by way of a signed type, which takes one instruction.
template <class Real, class Number>
constexpr Real as_real(Number value) {
  if constexpr (std::is_floating_point_v<Number>) {
    return static_cast<Real>(value);
  } else {
    return static_cast<Real>(static_cast<std::int64_t>(value));
  }
}

/// A bucket is the top of a float: its sign, its exponent and four more bits. So integers up to 32
/// have one each, none is more than 6% wide, and any value at all is in range.
inline constexpr unsigned bucket_shift = 19;
inline constexpr std::size_t bucket_count = std::size_t{1} << (32 - bucket_shift);

template <class Number>
constexpr unsigned metric_bucket(Number metric) {
  return std::bit_cast<std::uint32_t>(as_real<float>(metric)) >> bucket_shift;
}

/// The least metric in a bucket.
constexpr double bucket_start(unsigned bucket) {
  return std::bit_cast<float>(bucket << bucket_shift);
}

/// An order in which to try variants, as a list of sets that ends with an empty one. A set has a
/// bit for each variant, and is tried in static order. So the static order is a route of one set.
using route = const std::uint64_t*;

struct route_table {
  double key;
  /// For each bucket, an index into `route_set::routes`.
  std::array<std::uint8_t, bucket_count> route_of;
};

/// A jump table finds the rows of a key below this with no search.
inline constexpr std::size_t small_keys = 64;

/// A wrapper's jump table: for each bucket a row, and the slots of all rows.
struct table_rows {
  const std::uint8_t* row_of;
  void* slots;
  /// For each small key, and last for any other, how far after `row_of` its own are.
  const std::uint32_t* key_offsets;
};

/// What a learning bundle may change while wrappers read it.
template <class T>
T changing(const T& value) {
  T copy;
  __atomic_load(&value, &copy, __ATOMIC_ACQUIRE);
  return copy;
}

/// Never freed.
struct route_set {
  std::span<const route_table> tables;
  /// The first is empty, and so are all but the `known` ones. That changes under the lock.
  std::span<const route> routes;
  std::size_t known;
  /// For a key that has no table.
  route unplanned;
  const std::uint32_t* key_offsets;
  /// For a wrapper that has a table with rows. They are made when that first asks, under the lock.
  mutable table_rows rows{};
  mutable std::size_t filled = 0;

  template <class Key, class Metric>
  [[nodiscard]] route find(Key key, Metric metric) const {
    for (const route_table& table : tables) {
      if (changing(table.key) == as_real<double>(key))
        return changing(routes[changing(table.route_of[metric_bucket(metric)])]);
    }
    return changing(unplanned);
  }
};

}  // namespace ec::detail
