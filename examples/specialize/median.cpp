#include "median.hpp"

#include <algorithm>
#include <vector>

namespace smoothing {

EC_VARIANT(median)
void median_select(picture in, result out, std::size_t window, int /*low*/, int /*high*/) {
  std::vector<int> square(window * window);
  const auto middle = square.begin() + (std::ssize(square) / 2);
  for (std::size_t y = 0; y < out.height; ++y) {
    for (std::size_t x = 0; x < out.width; ++x) {
      for (std::size_t i = 0; i < window; ++i)
        std::copy_n(&in(x, y + i), window, &square[i * window]);
      std::ranges::nth_element(square, middle);
      out(x, y) = *middle;
    }
  }
}

EC_VARIANT(median)
EC_REQUIRES(0L + high - low < 1 << 16)
EC_RANK(-1)
void median_count(picture in, result out, std::size_t window, int low, int high) {
  for (std::size_t y = 0; y < out.height; ++y) {
    std::vector<int> counts(static_cast<std::size_t>(high - low) + 1);
    const auto count_column = [&](std::size_t x, int change) {
      for (std::size_t i = 0; i < window; ++i) counts.begin()[in(x, y + i) - low] += change;
    };
    for (std::size_t x = 0; x + 1 < window; ++x) count_column(x, 1);
    for (std::size_t x = 0; x < out.width; ++x) {
      count_column(x + window - 1, 1);
      int level = 0;
      for (int below = counts[0]; below <= static_cast<int>(window * window / 2);) {
        below += counts.begin()[++level];
      }
      out(x, y) = low + level;
      count_column(x, -1);
    }
  }
}

}  // namespace smoothing
