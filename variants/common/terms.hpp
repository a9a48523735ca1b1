#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace ec::lib::detail {

/// A weight, and where its sample lies.
struct weighted_term {
  std::ptrdiff_t offset;
  float weight;
};

/// About twice the root of their number, the heaviest first.
inline std::vector<weighted_term> heaviest_of(const std::vector<weighted_term>& terms) {
  const auto root = static_cast<std::size_t>(std::sqrt(terms.size()));
  std::vector<weighted_term> heaviest(std::min(terms.size(), std::max<std::size_t>(8, 2 * root)));
  const auto heft = [](const weighted_term& each) {
    return std::bit_cast<std::uint32_t>(std::abs(each.weight));
  };
  std::ranges::partial_sort_copy(terms, heaviest, std::greater(), heft, heft);
  return heaviest;
}

}  // namespace ec::lib::detail
