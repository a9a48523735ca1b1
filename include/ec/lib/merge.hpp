// Merges two runs that are in the order of ec::lib::sort. `out` is as long as both together.
//
// It is stable: all NaNs count as equal, and those of `a` come first. If a run is not in order,
// `out` still gets every value once.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <span>

namespace ec::lib {

EC_BUNDLE
EC_LEARNS
EC_METRIC(out.size())
EC_API void merge(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
                  std::span<std::int32_t> out);

EC_BUNDLE
EC_LEARNS
EC_METRIC(out.size())
EC_API void merge(std::span<const std::int64_t> a, std::span<const std::int64_t> b,
                  std::span<std::int64_t> out);

EC_BUNDLE
EC_LEARNS
EC_METRIC(out.size())
EC_API void merge(std::span<const float> a, std::span<const float> b, std::span<float> out);

EC_BUNDLE
EC_LEARNS
EC_METRIC(out.size())
EC_API void merge(std::span<const double> a, std::span<const double> b, std::span<double> out);

}  // namespace ec::lib
