// A place to a lane. Bytes are summed in pairs, as 16-bit words, and the high bytes by themselves;
// the difference gives the sums of the low ones. That saves widening every difference.
#include "variants/common/line_ring.hpp"
#include "variants/match_template/variants.hpp"

#define EC_HIGHWAY_FILE "variants/match_template/simd.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// So many differences cannot overflow a word.
constexpr std::size_t most_terms = 257;

/// Adds the differences from `piece` of the pattern, at `count` places from column `x` of the
/// lines.
template <std::size_t Vectors>
void add_differences(const std::uint8_t* const* lines, std::size_t x, gray_in piece,
                     std::uint32_t* scores, std::size_t count) {
  const hn::ScalableTag<std::uint8_t> bytes;
  const hn::ScalableTag<std::uint16_t> words;
  constexpr std::size_t lanes = hn::MaxLanes(bytes);
  hn::Vec<decltype(words)> pairs[Vectors];
  hn::Vec<decltype(words)> highs[Vectors];
  EC_LIB_UNROLLED
  for (std::size_t v = 0; v < Vectors; ++v) pairs[v] = highs[v] = hn::Zero(words);
  for (std::size_t i = 0; i < piece.height; ++i) {
    const std::uint8_t* line = lines[i] + x;
    for (std::size_t j = 0; j < piece.width; ++j) {
      const auto wanted = hn::Set(bytes, piece(j, i));
      EC_LIB_UNROLLED
      for (std::size_t v = 0; v < Vectors; ++v) {
        const auto seen = hn::LoadU(bytes, line + j + (v * lanes));
        const auto gap = hn::BitCast(words, hn::Sub(hn::Max(seen, wanted), hn::Min(seen, wanted)));
        pairs[v] = hn::Add(pairs[v], gap);
        highs[v] = hn::Add(highs[v], hn::ShiftRight<8>(gap));
      }
    }
  }
  std::uint16_t sums[Vectors * lanes];
  EC_LIB_UNROLLED
  for (std::size_t v = 0; v < Vectors; ++v) {
    const auto lows = hn::Sub(pairs[v], hn::ShiftLeft<8>(highs[v]));
    hn::StoreInterleaved2(lows, highs[v], words, sums + (v * lanes));
  }
  for (std::size_t k = 0; k < std::min(count, Vectors * lanes); ++k) scores[k] += sums[k];
}

}  // namespace

EC_HIGHWAY_VARIANT(match_template)
EC_REQUIRES(scores.width >= 4)
void match_simd(gray_in image, gray_in pattern, score_map scores) {
  const auto copies = admit_match(image, pattern, scores);
  const std::size_t lanes = hn::Lanes(hn::ScalableTag<std::uint8_t>());
  const std::size_t across = std::min(pattern.width, most_terms);
  const std::size_t down = most_terms / across;
  line_ring<std::uint8_t> ring(image.height, pattern.height, 0, image.width);
  for (std::size_t y = 0; y < scores.height; ++y) {
    const auto lines = ring.advance([&](std::size_t row, std::uint8_t* line) {
      std::copy_n(image.row(row), image.width, line);
    });
    std::fill_n(scores.row(y), scores.width, 0);
    for (std::size_t i = 0; i < pattern.height; i += down) {
      for (std::size_t j = 0; j < pattern.width; j += across) {
        const gray_in piece = pattern.part(j, i, std::min(across, pattern.width - j),
                                           std::min(down, pattern.height - i));
        for (std::size_t x = 0; x < scores.width;) {
          const std::size_t left = scores.width - x;
          const bool is_wide = left > 3 * lanes;
          (is_wide ? add_differences<4> : add_differences<1>)(&lines[i], x + j, piece,
                                                              scores.row(y) + x, left);
          x += is_wide ? 4 * lanes : lanes;
        }
      }
    }
  }
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
