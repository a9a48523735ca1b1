// All that callers see.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <span>

namespace pipelines {

EC_BUNDLE
EC_METRIC(a.size())
EC_TOLERANCE(1e-2, 1e-4)
float dot(std::span<const float> a, std::span<const float> b);

/// Equal bins from `low` up to `high`. Other values are left out.
EC_BUNDLE
EC_METRIC(values.size())
void histogram(std::span<const float> values, float low, float high,
               std::span<std::uint32_t> counts);

/// out = a x + y
EC_BUNDLE
EC_METRIC(x.size())
void saxpy(float a, std::span<const float> x, std::span<const float> y, std::span<float> out);

/// The length of a x + y.
EC_BUNDLE
EC_METRIC(x.size())
double saxpy_norm(float a, std::span<const float> x, std::span<const float> y);

}  // namespace pipelines
