#pragma once

#include <ec/buffer.hpp>
#include <ec/context.hpp>
#include <functional>

namespace on_cl {

/// Runs `inside` holding an OpenCL device. False if there is none, or if it declined.
EC_BUNDLE
bool holding(std::size_t memory, bool gpu, const std::function<void(ec::context&)>& inside);

/// y += a * x. Returns whether it ran on the device.
EC_BUNDLE
bool saxpy(float a, std::span<const float> x, std::span<float> y);

EC_BUNDLE
ec::buffer<float> add(ec::buffer_view<const float> a, ec::buffer_view<const float> b);

}  // namespace on_cl
