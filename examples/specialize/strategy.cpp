// Which median suits which call. Neither the variants nor their callers know of this file.
#include <string_view>

#include "median.hpp"

namespace smoothing {

EC_STRATEGY(median)
std::string_view by_window_and_range(picture /*in*/, result /*out*/, std::size_t window, int low,
                                     int high) {
  if (window <= 5) return "median_network";
  return 0L + high - low <= 255 ? "median_count" : "median_select";
}

}  // namespace smoothing
