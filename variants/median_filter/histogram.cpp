// Medians in a time that hardly depends on the window, after Perreault and Hebert. Each column has
// a histogram that slides down, and the window's histogram slides along by adding one of those and
// taking one away. Histograms have two levels of 16 bins, and the fine ones are brought up to date
// only when the median falls in them. Ours are cumulative, so a search is one comparison.
#include <array>

#include "variants/median_filter/variants.hpp"

#define EC_HIGHWAY_FILE "variants/median_filter/histogram.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// Element i counts the pixels in bins 0 to i. The largest window has 65,025.
struct alignas(32) counts {
  using tag = hn::CappedTag<std::uint16_t, 16>;
  static constexpr std::size_t lanes = hn::MaxLanes(tag());

  std::uint16_t up_to[16];

  HWY_INLINE void add(const counts& more) {
    for (std::size_t i = 0; i < 16; i += lanes) set(i, hn::Add(at(i), more.at(i)));
  }
  HWY_INLINE void remove(const counts& fewer) {
    for (std::size_t i = 0; i < 16; i += lanes) set(i, hn::Sub(at(i), fewer.at(i)));
  }
  HWY_INLINE void slide(const counts& more, const counts& fewer) {
    for (std::size_t i = 0; i < 16; i += lanes) {
      set(i, hn::Add(at(i), hn::Sub(more.at(i), fewer.at(i))));
    }
  }

  /// The bin of the pixel that has `rank` others before it.
  [[nodiscard]] HWY_INLINE std::size_t bin_of(std::size_t rank) const {
    const auto limit = hn::Set(tag(), static_cast<std::uint16_t>(rank));
    std::size_t bin = 0;
    for (std::size_t i = 0; i < 16; i += lanes) {
      bin += hn::CountTrue(tag(), hn::Eq(hn::Min(at(i), limit), at(i)));
    }
    return bin;
  }

  [[nodiscard]] HWY_INLINE hn::Vec<tag> at(std::size_t i) const {
    return hn::Load(tag(), up_to + i);
  }
  HWY_INLINE void set(std::size_t i, hn::Vec<tag> v) { hn::Store(v, tag(), up_to + i); }
};

/// The counts of one pixel in each bin.
constexpr auto single = [] {
  std::array<counts, 16> steps{};
  for (std::size_t bin = 0; bin < 16; ++bin)
    std::fill(steps[bin].up_to + bin, steps[bin].up_to + 16, 1);
  return steps;
}();

/// The histograms of some neighbouring columns.
class columns {
 public:
  columns(std::size_t count, std::size_t side)
      : count_(count), side_(side), storage_(17 * count), coarse_(&storage_[16 * count]) {
    std::ranges::fill(storage_.span(), counts{});
  }

  HWY_INLINE void add(std::size_t column, std::uint8_t pixel) {
    coarse_[column].add(single[pixel / 16]);
    fine(pixel / 16)[column].add(single[pixel % 16]);
  }

  HWY_INLINE void replace(std::size_t column, std::uint8_t gone, std::uint8_t come) {
    coarse_[column].slide(single[come / 16], single[gone / 16]);
    fine(gone / 16)[column].remove(single[gone % 16]);
    fine(come / 16)[column].add(single[come % 16]);
  }

  /// One median for each run of `side` columns.
  void find_medians(std::uint8_t* out) const {
    const std::size_t side = side_;
    const std::size_t rank = side * side / 2;
    counts coarse = sum(coarse_);
    counts within[16];
    // One past the last column that each of those holds.
    std::size_t ends[16] = {};
    for (std::size_t x = 0, end = side; end <= count_; ++x, ++end) {
      if (x != 0) coarse.slide(coarse_[end - 1], coarse_[x - 1]);
      const std::size_t bin = coarse.bin_of(rank);
      const counts* column = fine(bin);
      if (ends[bin] == 0 || 2 * (end - ends[bin]) > side + 1) {
        within[bin] = sum(column + x);
      } else {
        for (std::size_t c = ends[bin]; c < end; ++c)
          within[bin].slide(column[c], column[c - side]);
      }
      ends[bin] = end;
      const std::size_t lower = bin == 0 ? 0 : coarse.up_to[bin - 1];
      out[x] = static_cast<std::uint8_t>((16 * bin) + within[bin].bin_of(rank - lower));
    }
  }

 private:
  [[nodiscard]] HWY_INLINE counts* fine(std::size_t bin) const { return &storage_[bin * count_]; }

  [[nodiscard]] HWY_INLINE counts sum(const counts* first) const {
    counts all;
    for (std::size_t i = 0; i < 16; i += counts::lanes) {
      auto total = first->at(i);
      for (std::size_t c = 1; c < side_; ++c) total = hn::Add(total, first[c].at(i));
      all.set(i, total);
    }
    return all;
  }

  std::size_t count_;
  std::size_t side_;
  scratch<counts> storage_;
  counts* coarse_;
};

}  // namespace

// Networks take smaller windows, in a fifth to a hundredth of the time.
EC_HIGHWAY_VARIANT(median_filter)
EC_REQUIRES(window > 9)
void median_histogram(gray_in in, gray_out out, int window) {
  const std::size_t side = check_median(in, out, window);
  if (in.empty()) return;
  const auto copy = keep_clear(in, out);
  const auto row = [&](std::size_t y) { return in.row(replicated(y, side / 2, in.height)); };
  // In stripes whose histograms fit the L2 cache.
  constexpr std::size_t stripe = 384;
  for (std::size_t left = 0; left < in.width; left += stripe) {
    const std::size_t count = std::min(stripe, in.width - left) + side - 1;
    const auto source = [=](std::size_t c) { return replicated(left + c, side / 2, in.width); };
    columns histograms(count, side);
    for (std::size_t y = 0; y < side; ++y) {
      for (std::size_t c = 0; c < count; ++c) histograms.add(c, row(y)[source(c)]);
    }
    histograms.find_medians(out.row(0) + left);
    for (std::size_t y = 1; y < in.height; ++y) {
      const std::uint8_t* gone = row(y - 1);
      const std::uint8_t* come = row(y - 1 + side);
      for (std::size_t c = 0; c < count; ++c)
        histograms.replace(c, gone[source(c)], come[source(c)]);
      histograms.find_medians(out.row(y) + left);
    }
  }
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
