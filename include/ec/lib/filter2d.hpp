// Gives each pixel a weighted sum of those around it. Borders replicate. The kernel is not
// mirrored:
//
//   out(x, y) = the sum over i, j of kernel(i, j) * in(x + j - columns / 2, y + i - rows / 2)
//
// Weights must be finite. A pixel with a weight of zero is left out, even if it is a NaN.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>

namespace ec::lib {

/// Rounds to nearest and clamps to 0...255. A sum that is nearly a half may go either way.
EC_BUNDLE
EC_METRIC(in.width* in.height)
EC_PLAN_KEY((kernel.rows * kernel.columns > 9) + (kernel.rows * kernel.columns > 25) +
            (kernel.rows * kernel.columns > 49))
EC_API void filter2d(image_view<const std::uint8_t> in, image_view<std::uint8_t> out,
                     matrix_view<const float> kernel);

EC_BUNDLE
EC_METRIC(in.width* in.height)
EC_PLAN_KEY((kernel.rows * kernel.columns > 9) + (kernel.rows * kernel.columns > 25) +
            (kernel.rows * kernel.columns > 49))
EC_API void filter2d(image_view<const float> in, image_view<float> out,
                     matrix_view<const float> kernel);

}  // namespace ec::lib
