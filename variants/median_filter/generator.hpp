// ec::lib::median_filter, by a selection network that is made for the window.
#pragma once

#include <ec/specialize.hpp>

#include "variants/common/line_ring.hpp"
#include "variants/median_filter/variants.hpp"

namespace ec::lib::detail {

/// Makes one row. Row i of its window is at `lines[starts[i]]`, with its borders.
void median_code(int window, gen::span<const std::uint8_t> lines,
                 gen::span<const std::size_t> starts, gen::span<std::uint8_t> scratch,
                 gen::span<std::uint8_t> out);

using median_kernel =
    ec::detail::function_ref<void(std::span<const std::uint8_t>, std::span<const std::size_t>,
                                  std::span<std::uint8_t>, std::span<std::uint8_t>)>;

void median_by(median_kernel filter_row, gray_in in, gray_out out, int window);

/// Smaller windows have networks that are compiled ahead, and larger ones are quicker by
/// histograms. So is 13 with AVX2, which speeds those up more.
inline bool suits_selection(int window) {
  return window == 11 || (window == 13 && (cpu.avx512bw || !cpu.avx2));
}

EC_GENERATOR(median_filter)
EC_REQUIRES(in.width >= widest_vector, suits_selection(window))
EC_RANK(1)
inline auto median_selection(gray_in in, gray_out out, int window) {
  return gen::specialize<median_code>(window).drive(
      [=](const auto& filter_row) { median_by(filter_row, in, out, window); });
}

}  // namespace ec::lib::detail
