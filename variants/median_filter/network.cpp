// Medians by selection networks, a pixel to a lane. Each column of the window is sorted once, for
// all the pixels whose windows hold it; only the merging of columns is done for each pixel.
#include <array>

#include "variants/common/line_ring.hpp"
#include "variants/common/networks.hpp"
#include "variants/median_filter/variants.hpp"

#define EC_HIGHWAY_FILE "variants/median_filter/network.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

using pixels = hn::Vec<hn::ScalableTag<std::uint8_t>>;

template <const network& Network>
HWY_INLINE void run_network(pixels* wires) {
  EC_LIB_UNROLLED
  for (std::size_t s = 0; s < Network.size; ++s) {
    const pixels a = wires[Network.steps[s].low];
    const pixels b = wires[Network.steps[s].high];
    wires[Network.steps[s].low] = hn::Min(a, b);
    wires[Network.steps[s].high] = hn::Max(a, b);
  }
}

template <std::size_t Side>
void filter_row(const std::uint8_t* const* window, std::uint8_t* out, std::size_t width) {
  const hn::ScalableTag<std::uint8_t> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  constexpr std::size_t piece = 1024;
  // Row r holds the pixel of rank r in each column.
  alignas(64) std::uint8_t ranked[Side][piece + 64];
  const std::uint8_t* lines[Side];
  std::copy_n(window, Side, lines);

  for (std::size_t start = 0; start < width; start += piece) {
    const std::size_t count = std::min(piece, width - start);
    for (std::size_t x = 0; x < round_up(count, lanes) + lanes; x += lanes) {
      pixels column[Side];
      EC_LIB_UNROLLED
      for (std::size_t i = 0; i < Side; ++i) column[i] = hn::Load(d, lines[i] + start + x);
      run_network<sorting_network<Side>>(column);
      EC_LIB_UNROLLED
      for (std::size_t r = 0; r < Side; ++r) {
        hn::Store(column[sorting_network<Side>.outputs.wires[r]], d, ranked[r] + x);
      }
    }
    for (std::size_t x = 0; x < count; x += lanes) {
      pixels square[Side * Side];
      EC_LIB_UNROLLED
      for (std::size_t wire = 0; wire < Side * Side; ++wire) {
        square[wire] = hn::LoadU(d, ranked[wire % Side] + x + (wire / Side));
      }
      run_network<median_network<Side>>(square);
      store_within(d, square[median_network<Side>.outputs.wires[0]], out + start + x, count - x);
    }
  }
}

HWY_INLINE pixels median_of(pixels a, pixels b, pixels c) {
  return hn::Max(hn::Min(a, b), hn::Min(hn::Max(a, b), c));
}

/// Two rows of 3x3 medians, from four of the image, read where they lie. Each row's three pixels
/// are sorted, and the two windows share what their middle rows come to.
void filter_two_rows(std::array<const std::uint8_t*, 4> rows, std::array<std::uint8_t*, 2> out,
                     std::size_t width) {
  const hn::ScalableTag<std::uint8_t> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  const auto filter = [&](std::size_t left, std::size_t x, std::size_t right) HWY_ATTR {
    pixels least[4];
    pixels middle[4];
    pixels most[4];
    EC_LIB_UNROLLED
    for (std::size_t i = 0; i < 4; ++i) {
      pixels row[] = {hn::LoadU(d, rows[i] + left), hn::LoadU(d, rows[i] + x),
                      hn::LoadU(d, rows[i] + right)};
      EC_LIB_UNROLLED
      for (pixels& each : row) keep_in_register(each);
      least[i] = hn::Min(hn::Min(row[0], row[1]), row[2]);
      middle[i] = median_of(row[0], row[1], row[2]);
      most[i] = hn::Max(hn::Max(row[0], row[1]), row[2]);
    }
    EC_LIB_UNROLLED
    for (std::size_t i = 0; i < 2; ++i) {
      hn::StoreU(median_of(hn::Max(hn::Max(least[1], least[2]), least[3 * i]),
                           median_of(middle[1], middle[2], middle[3 * i]),
                           hn::Min(hn::Min(most[1], most[2]), most[3 * i])),
                 d, out[i] + x);
    }
  };
  // These are right only for the outermost pixel. The rest is written again.
  const std::size_t last = width - lanes;
  filter(0, 0, 1);
  filter(last - 1, last, last);
  for (std::size_t x = 1; x < last - 1; x += lanes) filter(x - 1, x, x + 1);
  filter(last - 2, last - 1, last);
}

void filter_by_three(gray_in in, gray_out out) {
  for (std::size_t next = 0; next < in.height; next += 2) {
    const std::size_t y = std::min(next, in.height - 2);
    filter_two_rows({in.row(replicated(y, 1, in.height)), in.row(y), in.row(y + 1),
                     in.row(replicated(y + 2, 0, in.height))},
                    {out.row(y), out.row(y + 1)}, in.width);
  }
}

}  // namespace

EC_HIGHWAY_VARIANT(median_filter)
EC_REQUIRES(window <= 9)
EC_RANK(1)
void median_networks(gray_in in, gray_out out, int window) {
  const std::size_t side = check_median(in, out, window);
  if (in.empty()) return;
  const auto copy = keep_clear(in, out);
  if (side == 1) return copy_rows(in, out);
  if (side == 3 && in.height >= 2 && in.width >= sizeof(pixels) + 2)
    return filter_by_three(in, out);
  const auto filter =
      std::array{filter_row<3>, filter_row<5>, filter_row<7>, filter_row<9>}[(side / 2) - 1];
  line_ring<std::uint8_t> ring(in.height, side, side / 2, in.width + side - 1);
  for (std::size_t y = 0; y < in.height; ++y) {
    const auto lines = ring.advance([&](std::size_t row, std::uint8_t* line) {
      copy_with_borders(in.row(row), in.width, side / 2, line);
    });
    filter(lines.data(), out.row(y), in.width);
  }
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
