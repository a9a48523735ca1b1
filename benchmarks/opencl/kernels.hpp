#pragma once

#include <ec/opencl.hpp>

extern const ec::opencl_program kernels;

/// y = a * x
EC_BUNDLE
void scale_into(float a, std::span<const float> x, std::span<float> y);

/// y += a * x
EC_BUNDLE
void saxpy(float a, std::span<const float> x, std::span<float> y);

/// The device that those run on.
EC_BUNDLE
ec::opencl_device* first_device();
