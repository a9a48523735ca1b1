// Moves to the front the values that come before `pivot` in the order of ec::lib::sort, and returns
// how many those are. All NaNs count as equal. The order within each side depends on the variant.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <span>

namespace ec::lib {

EC_BUNDLE
EC_METRIC(values.size())
EC_API std::size_t partition(std::span<std::int32_t> values, std::int32_t pivot);

EC_BUNDLE
EC_METRIC(values.size())
EC_API std::size_t partition(std::span<std::int64_t> values, std::int64_t pivot);

EC_BUNDLE
EC_METRIC(values.size())
EC_API std::size_t partition(std::span<float> values, float pivot);

EC_BUNDLE
EC_METRIC(values.size())
EC_API std::size_t partition(std::span<double> values, double pivot);

}  // namespace ec::lib
