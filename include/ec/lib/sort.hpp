// Sorts numbers in place, ascending, with no scratch memory that grows with the input.
//
// Floating-point values have a total order, so every variant gives the same bits:
// -inf < ... < -0.0 < +0.0 < ... < +inf < NaN, whatever the sign of the NaN.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <span>

namespace ec::lib {

EC_BUNDLE
EC_METRIC(values.size())
EC_API void sort(std::span<std::int32_t> values);

EC_BUNDLE
EC_METRIC(values.size())
EC_API void sort(std::span<std::int64_t> values);

EC_BUNDLE
EC_METRIC(values.size())
EC_API void sort(std::span<float> values);

EC_BUNDLE
EC_METRIC(values.size())
EC_API void sort(std::span<double> values);

}  // namespace ec::lib
