#pragma once

#include <ec/bundle.hpp>
#include <span>

/// y += a * x. It has no host variant, so a failure cannot pass for speed.
EC_BUNDLE
void saxpy(float a, std::span<const float> x, std::span<float> y);

/// The same calls by hand, on device memory that is kept.
void saxpy_by_hand(float a, std::span<const float> x, std::span<float> y, float* x_there,
                   float* y_there);
