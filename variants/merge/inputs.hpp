#pragma once

#include <ec/lib/merge.hpp>
#include <tuple>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

template <class T>
EC_ADAPTER(merge)
std::tuple<std::vector<T>, std::vector<T>, std::vector<T>> two_runs(std::size_t size,
                                                                    std::mt19937_64& random) {
  const auto run = [&](std::size_t length) {
    std::vector<T> values(length);
    std::int32_t next = -1000;
    auto step = random_values<std::uint8_t>(length, random);
    for (std::size_t i = 0; i < length; ++i) values[i] = static_cast<T>(next += step[i] % 16);
    return values;
  };
  if (size > 1 << 27) throw std::length_error("the values would overflow");
  return {run(size / 2), run(size - (size / 2)), std::vector<T>(size)};
}

}  // namespace ec::lib::detail
