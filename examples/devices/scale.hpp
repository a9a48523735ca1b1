// One function, on whatever the machine has.
#pragma once

#include <ec/bundle.hpp>
#include <span>

/// Multiplies each element by `factor`, in place.
EC_BUNDLE
EC_METRIC(v.size())
void scale(std::span<float> v, float factor);
