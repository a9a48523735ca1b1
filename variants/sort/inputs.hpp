#pragma once

#include <ec/lib/sort.hpp>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

template <class T>
EC_ADAPTER(sort)
std::vector<T> in_any_order(std::size_t size, std::mt19937_64& random) {
  const auto keys = random_values<key_of<T>>(size, random);
  return {keys.begin(), keys.end()};
}

/// Ascending, with about one value in a hundred replaced by any other.
template <class T>
EC_ADAPTER(sort_mostly_sorted)
std::vector<T> mostly_in_order(std::size_t size, std::mt19937_64& random) {
  std::vector<T> values(size);
  for (std::size_t i = 0; i < size; ++i) values[i] = static_cast<T>(i);
  for (std::size_t at = random() % 100; at < size; at += 1 + (random() % 199)) {
    values[at] = static_cast<T>(random() % size);
  }
  return values;
}

/// So that `sort_strays` is verified and planned through `sort` too. The others are planned on
/// the first adapter by name.
template <class T>
EC_ADAPTER(sort)
std::vector<T> with_strays(std::size_t size, std::mt19937_64& random) {
  return mostly_in_order<T>(size, random);
}

}  // namespace ec::lib::detail
