// Gives each pixel the median of the square around it, whose side `window` is odd and from 1 to
// 255. Borders replicate.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>

namespace ec::lib {

// From 11 on, the window makes little difference to the time.
EC_BUNDLE
EC_LEARNS
EC_METRIC(in.width* in.height)
EC_PLAN_KEY(window < 11 ? window : 11)
EC_API void median_filter(image_view<const std::uint8_t> in, image_view<std::uint8_t> out,
                          int window);

}  // namespace ec::lib
