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

inline auto selection_for(gray_in in, gray_out out, int window) {
  return gen::specialize<median_code>(window).drive(
      [=](const auto& filter_row) { median_by(filter_row, in, out, window); });
}

// Smaller windows have networks that are compiled ahead, and larger ones are quicker by histograms.
EC_GENERATOR(median_filter)
EC_REQUIRES(in.width >= widest_vector, window == 11, ec::cpu.avx2 || ec::cpu.neon)
EC_RANK(1)
inline auto median_selection(gray_in in, gray_out out, int window) {
  return selection_for(in, out, window);
}

// For a plan or EC_PREFER to choose.
EC_GENERATOR(median_filter)
EC_REQUIRES(in.width >= widest_vector, window >= 1, window % 2 == 1)
EC_RANK(-1)
inline auto median_any_selection(gray_in in, gray_out out, int window) {
  return selection_for(in, out, window);
}

}  // namespace ec::lib::detail
