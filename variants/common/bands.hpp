// Threads for any filter with replicated borders, by way of its own bundle.
#pragma once

#include <algorithm>
#include <ec/context.hpp>

#include "variants/common/shapes.hpp"

namespace ec::lib::detail {

/// Calls `body(part)` for as many parts as there are cores. A bundle called from there has one
/// core. Unlike `split`, it takes back the part of a worker that has not woken, and does not wait
/// for it.
template <class Body>
void for_each_core(context& ctx, const Body& body) {
  ctx.parallel_for(ctx.cores(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t part = begin; part < end; ++part) body(part);
  });
}

/// Divides [0, n) evenly among the cores, and calls `body(begin, count)` for each share that is not
/// empty.
template <class Body>
void share_out(context& ctx, std::size_t n, const Body& body) {
  const std::size_t parts = ctx.cores();
  for_each_core(ctx, [&](std::size_t part) {
    const std::size_t begin = n * part / parts;
    if (const std::size_t end = n * (part + 1) / parts; begin < end) body(begin, end - begin);
  });
}

/// Each core calls `filter(in, out)` on a band of rows as if it were a whole image. That leaves the
/// `reach` rows beside each cut wrong, so it filters those again with their true neighbours.
template <class T, class Filter>
void filter_in_bands(context& ctx, image_view<const T> in, image_view<T> out, std::size_t reach,
                     const Filter& filter) {
  const auto rows = [](auto image, std::size_t y, std::size_t count) {
    return image.part(0, y, image.width, count);
  };
  const auto mend = [&](std::size_t y, std::size_t count) {
    const std::size_t top = y - std::min(y, reach);
    const std::size_t height = std::min(y + count + reach, in.height) - top;
    const scratch<T> storage(in.width * height);
    const image_view<T> mended{storage.data(), in.width, height};
    filter(rows(in, top, height), mended);
    copy_rows(rows(mended, y - top, count), rows(out, y, count));
  };
  share_out(ctx, in.height, [&](std::size_t y, std::size_t count) {
    filter(rows(in, y, count), rows(out, y, count));
    const std::size_t wrong = std::min(reach, count);
    if (wrong != 0 && y != 0) mend(y, wrong);
    if (wrong != 0 && y + count != in.height) mend(y + count - wrong, wrong);
  });
}

}  // namespace ec::lib::detail
