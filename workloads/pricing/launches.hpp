// How the device variants divide their paths.
#pragma once

#include <vector>

#include "workloads/pricing/scheme.hpp"

namespace ec::detail::pricing {

/// Calls `launch(first, count, items, out)` for runs of paths. Item `i` takes every `items`th path
/// from the `i`th, and leaves the four fields of its `sums`.
template <class Sum, class Launch>
tally in_launches(const simulation& given, path_range paths, const Launch& launch) {
  // Few enough steps for a display not to time out.
  constexpr std::uint64_t most_items = 1 << 18;
  const std::uint64_t most = std::min(most_items << 10U, (most_items << 14U) / given.path.steps);
  std::vector<Sum> out;
  sums total;
  for (std::uint64_t done = 0; done < paths.count; done += most) {
    const std::uint64_t count = std::min(most, paths.count - done);
    // An item's sums cost as much to fetch as a thousand steps do to take.
    const std::uint64_t items =
        std::clamp<std::uint64_t>(count * given.path.steps / 1024,
                                  std::min<std::uint64_t>(count, 256), std::min(count, most_items));
    out.resize(4 * items);
    launch(paths.first + done, count, items, std::span(out));
    for (std::size_t i = 0; i < out.size(); i += 4)
      total.add({out[i], out[i + 1], out[i + 2], out[i + 3]});
  }
  return given.in_money(paths.count, total);
}

}  // namespace ec::detail::pricing
