// The portable variants of ec::lib::median_filter.
#pragma once

#include <ec/lib/median_filter.hpp>
#include <vector>

#include "variants/common/bands.hpp"
#include "variants/common/border.hpp"

namespace ec::lib::detail {

/// Returns the window's side.
inline std::size_t check_median(gray_in in, gray_out out, int window) {
  check_same_size("median_filter", in, out);
  const auto side = static_cast<std::size_t>(window);
  if (window < 0) refuse("median_filter", "the window is -{}, and must be positive", {-side});
  if (side % 2 == 0 || side > 255) {
    refuse("median_filter", "the window is {}, and must be odd and at most 255", {side});
  }
  return side;
}

/// A network's time for a pixel grows about as the cube of the side.
inline bool repays_threads(gray_in in, std::size_t side) {
  const std::size_t area = in.width * in.height;
  return area >= 1 << 14 && in.height / 8 > side && area * side * side * side >= 4'000'000;
}

EC_VARIANT(median_filter)
EC_REQUIRES(repays_threads(in, static_cast<std::size_t>(window)), ec::cores(2))
EC_RANK(2)
inline void median_threads(context& ctx, gray_in in, gray_out out, int window) {
  const std::size_t side = check_median(in, out, window);
  const auto copy = keep_clear(in, out);
  filter_in_bands(ctx, in, out, side / 2,
                  [&](gray_in band, gray_out result) { median_filter(band, result, window); });
}

EC_VARIANT(median_filter)
EC_REFERENCE
inline void median_portable(gray_in in, gray_out out, int window) {
  const std::size_t side = check_median(in, out, window);
  const auto copy = keep_clear(in, out);
  std::vector<std::uint8_t> around(side * side);
  const auto middle = around.begin() + std::ssize(around) / 2;
  for (std::size_t y = 0; y < in.height; ++y) {
    for (std::size_t x = 0; x < in.width; ++x) {
      for (std::size_t i = 0; i < side; ++i) {
        const std::uint8_t* row = in.row(replicated(y + i, side / 2, in.height));
        for (std::size_t j = 0; j < side; ++j) {
          around[(i * side) + j] = row[replicated(x + j, side / 2, in.width)];
        }
      }
      std::nth_element(around.begin(), middle, around.end());
      out(x, y) = *middle;
    }
  }
}

}  // namespace ec::lib::detail
