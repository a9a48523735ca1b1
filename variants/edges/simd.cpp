// Both operators are separable: each row is differenced and smoothed along its length once, and
// each result takes three of the one and two of the other.
#include "variants/common/line_ring.hpp"
#include "variants/edges/variants.hpp"

#define EC_HIGHWAY_FILE "variants/edges/simd.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

using words = hn::ScalableTag<std::int16_t>;
using word_vector = hn::Vec<words>;
constexpr std::size_t lanes = hn::MaxLanes(words());

template <edge_operator Kind>
HWY_INLINE word_vector smooth(word_vector a, word_vector b, word_vector c) {
  return hn::Add(hn::Add(a, c), Kind == edge_operator::sobel ? hn::Add(b, b) : b);
}

/// The even and the odd pixels are kept in separate vectors, which takes masks and shifts where
/// widening and narrowing would take shuffles. So 2 * lanes pixels make four vectors: the even and
/// the odd differences, and then the smoothed values.
template <edge_operator Kind>
void pass_along(const std::uint8_t* bordered, std::size_t width, std::int16_t* line) {
  const words d;
  const hn::ScalableTag<std::uint8_t> bytes;
  const hn::RebindToUnsigned<words> pairs;
  const auto even = [&](auto v) { return hn::And(hn::BitCast(d, v), hn::Set(d, 255)); };
  const auto odd = [&](auto v) { return hn::BitCast(d, hn::ShiftRight<8>(hn::BitCast(pairs, v))); };
  for (std::size_t x = 0; x < width; x += 2 * lanes, line += 4 * lanes) {
    const auto left = hn::LoadU(bytes, bordered + x);
    const auto right = hn::LoadU(bytes, bordered + x + 2);
    hn::Store(hn::Sub(even(right), even(left)), d, line);
    hn::Store(hn::Sub(odd(right), odd(left)), d, line + lanes);
    hn::Store(smooth<Kind>(even(left), odd(left), even(right)), d, line + (2 * lanes));
    hn::Store(smooth<Kind>(odd(left), even(right), odd(right)), d, line + (3 * lanes));
  }
}

template <edge_operator Kind>
void pass_down(const std::int16_t* above, const std::int16_t* here, const std::int16_t* below,
               std::size_t width, std::uint8_t* out) {
  const words d;
  const hn::ScalableTag<std::uint8_t> bytes;
  const auto strength = [&](std::size_t at) {
    const auto across =
        smooth<Kind>(hn::Load(d, above + at), hn::Load(d, here + at), hn::Load(d, below + at));
    at += 2 * lanes;
    const auto down = hn::Sub(hn::Load(d, below + at), hn::Load(d, above + at));
    return hn::Min(hn::Add(hn::Abs(across), hn::Abs(down)), hn::Set(d, 255));
  };
  for (std::size_t x = 0; x < width; x += 2 * lanes) {
    const auto both = hn::Or(strength(2 * x), hn::ShiftLeft<8>(strength((2 * x) + lanes)));
    store_within(bytes, hn::BitCast(bytes, both), out + x, width - x);
  }
}

template <edge_operator Kind>
void find_edges(gray_in in, gray_out out) {
  check_edges(Kind, in, out);
  if (in.empty()) return;
  const auto copy = keep_clear(in, out);
  const std::size_t length = round_up(in.width, 2 * lanes);
  std::vector<std::uint8_t> bordered(length + 2);
  line_ring<std::int16_t> ring(in.height, 3, 1, 2 * length);
  for (std::size_t y = 0; y < in.height; ++y) {
    const auto lines = ring.advance([&](std::size_t row, std::int16_t* line) {
      copy_with_borders(in.row(row), in.width, 1, bordered.data());
      pass_along<Kind>(bordered.data(), in.width, line);
    });
    pass_down<Kind>(lines[0], lines[1], lines[2], in.width, out.row(y));
  }
}

}  // namespace

EC_HIGHWAY_VARIANT(sobel)
void sobel_separable(gray_in in, gray_out out) { find_edges<edge_operator::sobel>(in, out); }

EC_HIGHWAY_VARIANT(prewitt)
void prewitt_separable(gray_in in, gray_out out) { find_edges<edge_operator::prewitt>(in, out); }

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
