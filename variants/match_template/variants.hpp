// The portable variants of ec::lib::match_template.
#pragma once

#include <array>
#include <cstdlib>
#include <ec/lib/match_template.hpp>

#include "variants/common/bands.hpp"

namespace ec::lib::detail {

using score_map = image_view<std::uint32_t>;

inline void check_match(gray_in image, gray_in pattern, score_map scores) {
  constexpr const char* function = "match_template";
  check_view(function, "image", image);
  check_view(function, "pattern", pattern);
  check_view(function, "scores", scores);
  if (pattern.empty() || pattern.height > (1 << 24) / pattern.width) {
    refuse(function, "the pattern is {}x{}, and must have from 1 to 2^24 pixels",
           {pattern.width, pattern.height});
  }
  if (pattern.width > image.width || pattern.height > image.height) {
    refuse(function, "a {}x{} pattern does not fit in a {}x{} image",
           {pattern.width, pattern.height, image.width, image.height});
  }
  const std::size_t across = image.width - pattern.width + 1;
  const std::size_t down = image.height - pattern.height + 1;
  if (scores.width != across || scores.height != down) {
    refuse(function, "scores is {}x{}, but the pattern has {}x{} places",
           {scores.width, scores.height, across, down});
  }
}

[[nodiscard]] inline auto admit_match(gray_in& image, gray_in& pattern, score_map scores) {
  check_match(image, pattern, scores);
  return std::array{keep_clear(image, scores), keep_clear(pattern, scores)};
}

EC_VARIANT(match_template)
EC_REQUIRES(scores.width* scores.height* pattern.width* pattern.height >= 1 << 18,
            scores.height >= 2, ec::cores(2))
EC_RANK(1)
inline void match_threads(context& ctx, gray_in image, gray_in pattern, score_map scores) {
  const auto copies = admit_match(image, pattern, scores);
  share_out(ctx, scores.height, [&](std::size_t y, std::size_t count) {
    match_template(image.part(0, y, image.width, count + pattern.height - 1), pattern,
                   scores.part(0, y, scores.width, count));
  });
}

EC_VARIANT(match_template)
EC_REFERENCE
inline void match_portable(gray_in image, gray_in pattern, score_map scores) {
  const auto copies = admit_match(image, pattern, scores);
  for (std::size_t y = 0; y < scores.height; ++y) {
    for (std::size_t x = 0; x < scores.width; ++x) {
      std::uint32_t sum = 0;
      for (std::size_t i = 0; i < pattern.height; ++i) {
        for (std::size_t j = 0; j < pattern.width; ++j) {
          sum += static_cast<std::uint32_t>(std::abs(image(x + j, y + i) - pattern(j, i)));
        }
      }
      scores(x, y) = sum;
    }
  }
}

}  // namespace ec::lib::detail
