// Overlap-save convolution. Each lane transforms two blocks of the signal, as its real and
// imaginary parts, so the butterflies need no shuffles; and the spectrum stays in digit-reversed
// order, since it is only multiplied and transformed back. No general FFT library can make those
// savings.
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <vector>

#include "variants/convolve/variants.hpp"

#define EC_HIGHWAY_FILE "variants/convolve/fft.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/butterflies-inl.hpp"
#include "variants/common/error_check-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

using tag = hn::CappedTag<float, 8>;
constexpr std::size_t lanes = hn::MaxLanes(tag());
/// How many blocks are transformed at once. A point has a float of each.
constexpr std::size_t blocks = 2 * lanes;

using point = complex_lanes<tag>;

HWY_INLINE point load(const float* at) {
  return {hn::Load(tag(), at), hn::Load(tag(), at + lanes)};
}

HWY_INLINE void store(const point& p, float* at) {
  hn::Store(p.real, tag(), at);
  hn::Store(p.imaginary, tag(), at + lanes);
}

/// Swaps the rows and columns of a matrix whose sides are multiples of four.
void transpose(matrix_view<const float> from, float* to, std::size_t to_stride) {
  const hn::Full128<float> d;
  const hn::Full128<double> halves;
  for (std::size_t i = 0; i < from.rows; i += 4) {
    for (std::size_t j = 0; j < from.columns; j += 4) {
      hn::Vec<decltype(halves)> pairs[4];
      EC_LIB_UNROLLED
      for (std::size_t r = 0; r < 4; r += 2) {
        const auto upper = hn::LoadU(d, &from(i + r, j));
        const auto lower = hn::LoadU(d, &from(i + r + 1, j));
        pairs[r] = hn::BitCast(halves, hn::InterleaveLower(d, upper, lower));
        pairs[r + 1] = hn::BitCast(halves, hn::InterleaveUpper(d, upper, lower));
      }
      EC_LIB_UNROLLED
      for (std::size_t c = 0; c < 2; ++c) {
        float* row = to + ((j + (2 * c)) * to_stride) + i;
        hn::StoreU(hn::BitCast(d, hn::InterleaveLower(halves, pairs[c], pairs[c + 2])), d, row);
        hn::StoreU(hn::BitCast(d, hn::InterleaveUpper(halves, pairs[c], pairs[c + 2])), d,
                   row + to_stride);
      }
    }
  }
}

/// For each lane, the greatest magnitude that either of its blocks has; or a NaN if one has any.
using peaks = std::array<float, lanes>;

peaks peaks_of(std::span<const float> points) {
  const hn::RebindToSigned<tag> d;
  hn::Vec<decltype(d)> most[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  for (std::size_t at = 0; at < points.size(); at += 4 * lanes) {
    EC_LIB_UNROLLED
    for (std::size_t v = 0; v < 4; ++v) {
      most[v] =
          hn::Max(most[v], hn::BitCast(d, hn::Abs(hn::Load(tag(), &points[at + (v * lanes)]))));
    }
  }
  peaks found;
  hn::StoreU(hn::BitCast(tag(), hn::Max(hn::Max(most[0], most[1]), hn::Max(most[2], most[3]))),
             tag(), found.data());
  return found;
}

/// Cyclic convolution of `blocks` blocks, whose size is a power of four, with one kernel.
class cyclic_filter {
 public:
  explicit cyclic_filter(std::size_t size)
      : size_(size), points_(size * blocks), roots_(roots_of_unity(size)), spectrum_(size) {}

  void set_kernel(samples_in kernel) {
    std::ranges::fill(points_.span(), 0);
    const float scale = 1 / static_cast<float>(size_);
    for (std::size_t j = 0; j < kernel.size(); ++j) points_[j * blocks] = kernel[j] * scale;
    for (std::size_t n = size_; n >= 4; n /= 4) {
      for (std::size_t at = 0; at < size_; at += n) split(at, n);
    }
    for (std::size_t k = 0; k < size_; ++k) {
      spectrum_[k] = {points_[k * blocks], points_[(k * blocks) + lanes]};
    }
  }

  /// Blocks start `hop` apart in `from`. The last `hop` results of each go to `to`, end to end.
  /// Returns the peaks before and after.
  std::array<peaks, 2> run(const float* from, std::size_t hop, float* to) {
    for (std::size_t k = 0; k < size_; k += 16) {
      transpose({from + k, blocks, 16, hop}, &points_[k * blocks], blocks);
    }
    const peaks before = peaks_of(points_.span());
    filter(0, size_);
    transpose({&points_[(size_ - hop) * blocks], hop, blocks}, to, hop);
    return {before, peaks_of(points_.span())};
  }

 private:
  /// Depth first, so that all but the outer levels work within the L1 cache.
  void filter(std::size_t first, std::size_t n) {
    split(first, n);
    for (std::size_t at = first; at < first + n; at += n / 4) {
      n == 16 ? filter_four(at) : filter(at, n / 4);
    }
    join(first, n);
  }

  HWY_INLINE void filter_four(std::size_t first) {
    float* const at = &points_[first * blocks];
    point p[4] = {load(at), load(at + blocks), load(at + (2 * blocks)), load(at + (3 * blocks))};
    transform_four(p);
    EC_LIB_UNROLLED
    for (std::size_t q = 0; q < 4; ++q) p[q] = swapped(times(p[q], spectrum_[first + q]));
    transform_four(p);
    EC_LIB_UNROLLED
    for (std::size_t q = 0; q < 4; ++q) store(p[q], at + (q * blocks));
  }

  /// A level of decimation in frequency.
  HWY_INLINE void split(std::size_t first, std::size_t n) { butterflies<true>(first, n); }

  /// A level of decimation in time, on points whose parts are swapped until the last.
  HWY_INLINE void join(std::size_t first, std::size_t n) { butterflies<false>(first, n); }

  template <bool Splits>
  HWY_INLINE void butterflies(std::size_t first, std::size_t n) {
    const std::size_t quarter = n / 4 * blocks;
    const std::size_t root_step = size_ >> std::countr_zero(n);
    const std::complex<float>* const roots = roots_.data();
    const bool is_last = !Splits && n == size_;
    float* at = &points_[first * blocks];
    for (std::size_t k = 0; k < n / 4 * root_step; k += root_step, at += blocks) {
      point p[4] = {load(at), load(at + quarter), load(at + (2 * quarter)),
                    load(at + (3 * quarter))};
      butterfly<Splits>(p, roots, k);
      EC_LIB_UNROLLED
      for (std::size_t q = 0; q < 4; ++q) store(is_last ? swapped(p[q]) : p[q], at + (q * quarter));
    }
  }

  std::size_t size_;
  scratch<float> points_;
  std::vector<std::complex<float>> roots_;
  std::vector<std::complex<float>> spectrum_;
};

error_check check_for(samples_in kernel) {
  std::vector<error_check::term> terms;
  terms.reserve(kernel.size());
  for (const float weight : kernel) terms.push_back({-std::ssize(terms), weight});
  return error_check(std::move(terms));
}

/// `out` is the results from `start` on.
void convolve_part(samples_in signal, samples_in kernel, std::size_t start, samples_out out) {
  // A longer kernel is applied a piece at a time.
  constexpr std::size_t largest_block = 1 << 14;
  const std::size_t taps = std::min(kernel.size(), largest_block / 2);
  const auto batches = [&](std::size_t size) {
    return 1 + ((out.size() - 1) / (blocks * (size - taps)));
  };
  std::size_t size = 64;
  while (size < taps + (taps / 4) + 16) size *= 4;
  while (size < largest_block && 5 * (batches(4 * size) + 1) < batches(size) + 1) size *= 4;
  const std::size_t hop = (size - taps + 1) / 4 * 4;
  const std::size_t batch = blocks * hop;

  cyclic_filter filter(size);
  const scratch<float> room(batch + size - hop);
  const scratch<float> aside(batch);
  for (std::size_t first = 0; first < kernel.size(); first += taps) {
    const samples_in piece = kernel.subspan(first, std::min(taps, kernel.size() - first));
    filter.set_kernel(piece);
    const error_check check = check_for(piece);
    for (std::size_t i = 0; i < out.size(); i += batch) {
      const float* from = stretch_of(signal, start + i + ((kernel.size() - 1) / 2),
                                     first + size - hop, batch + size - hop, room.data());
      const std::size_t count = std::min(batch, out.size() - i);
      const bool is_in_place = first == 0 && count == batch;
      float* const results = is_in_place ? &out[i] : aside.data();
      const auto [before, after] = filter.run(from, hop, results);
      for (std::size_t block = 0; block * hop < count; ++block) {
        const float least = check.least_for(before[block % lanes], after[block % lanes]);
        // A group may reach into a neighbour, which at worst is then computed again for nothing.
        for (std::size_t k = block * hop; k < std::min(count, (block + 1) * hop);
             k += error_check::group) {
          const std::size_t at = std::min(k, batch - error_check::group);
          check.mend(from + at + size - hop, least, results + at);
        }
      }
      for (std::size_t k = 0; k < count && !is_in_place; ++k) {
        out[i + k] = first == 0 ? aside[k] : out[i + k] + aside[k];
      }
    }
  }
}

}  // namespace

EC_HIGHWAY_VARIANT(convolve)
EC_REQUIRES(kernel.size() >= 32, signal.size() >= 1 << 10,
            signal.size() / 8 >= kernel.size() || kernel.size() >= 1 << 10)
EC_RANK(1)
void convolve_fft(samples_in signal, samples_in kernel, samples_out out) {
  const auto copies = admit_convolution(signal, kernel, out);
  convolve_part(signal, kernel, 0, out);
}

EC_HIGHWAY_VARIANT(convolve)
EC_REQUIRES(kernel.size() >= 32, signal.size() >= 1 << 14, signal.size() / 64 >= kernel.size(),
            ec::cores(2))
EC_RANK(3)
void convolve_fft_threads(context& ctx, samples_in signal, samples_in kernel, samples_out out) {
  const auto copies = admit_convolution(signal, kernel, out);
  share_out(ctx, out.size(), [&](std::size_t start, std::size_t count) {
    convolve_part(signal, kernel, start, out.subspan(start, count));
  });
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
