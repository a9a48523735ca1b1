#pragma once

#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>

namespace smoothing {

using picture = ec::lib::image_view<const int>;
using result = ec::lib::image_view<int>;

/// `out(x, y)` is the median of the square of `in` whose corner is at (x, y), so `out` is smaller
/// by `window - 1`. The window is odd, and all pixels are from `low` to `high`.
EC_BUNDLE
EC_METRIC(out.width* out.height)
void median(picture in, result out, std::size_t window, int low, int high);

}  // namespace smoothing
