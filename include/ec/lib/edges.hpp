// The strength of the edge at each pixel: |gx| + |gy| of a 3x3 gradient, clamped to 255. Borders
// replicate. For a signed gradient, use ec::lib::filter2d on floats.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>

namespace ec::lib {

/// Differences are smoothed by 1 2 1.
EC_BUNDLE
EC_LEARNS
EC_METRIC(in.width* in.height)
EC_API void sobel(image_view<const std::uint8_t> in, image_view<std::uint8_t> out);

/// Differences are smoothed by 1 1 1.
EC_BUNDLE
EC_LEARNS
EC_METRIC(in.width* in.height)
EC_API void prewitt(image_view<const std::uint8_t> in, image_view<std::uint8_t> out);

}  // namespace ec::lib
