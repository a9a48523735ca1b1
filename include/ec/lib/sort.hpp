// Sorts numbers in place, ascending.
//
// Floating-point values have a total order, so every variant gives the same bits:
// -inf < ... < -0.0 < +0.0 < ... < +inf < NaN, whatever the sign of the NaN.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <span>

namespace ec::lib {

EC_BUNDLE
EC_LEARNS
EC_METRIC(values.size())
EC_API void sort(std::span<std::int32_t> values);

EC_BUNDLE
EC_LEARNS
EC_METRIC(values.size())
EC_API void sort(std::span<std::int64_t> values);

EC_BUNDLE
EC_LEARNS
EC_METRIC(values.size())
EC_API void sort(std::span<float> values);

EC_BUNDLE
EC_LEARNS
EC_METRIC(values.size())
EC_API void sort(std::span<double> values);

/// The same, with a plan for values of which about one in a hundred is out of place.
EC_INTERFACE(sort)
EC_API void sort_mostly_sorted(std::span<std::int32_t> values);

EC_INTERFACE(sort)
EC_API void sort_mostly_sorted(std::span<std::int64_t> values);

EC_INTERFACE(sort)
EC_API void sort_mostly_sorted(std::span<float> values);

EC_INTERFACE(sort)
EC_API void sort_mostly_sorted(std::span<double> values);

}  // namespace ec::lib
