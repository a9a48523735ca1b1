// Scores each place where `pattern` fits wholly within `image`, by the sum of absolute differences:
// `scores(x, y)` is 0 where the pattern has an exact copy with its top left corner at (x, y).
//
// So `scores` is image.width - pattern.width + 1 wide, and likewise high. A pattern has from 1 to
// 2^24 pixels.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>

namespace ec::lib {

EC_BUNDLE
EC_LEARNS
EC_METRIC(scores.width* scores.height* pattern.width* pattern.height)
EC_API void match_template(image_view<const std::uint8_t> image,
                           image_view<const std::uint8_t> pattern,
                           image_view<std::uint32_t> scores);

}  // namespace ec::lib
