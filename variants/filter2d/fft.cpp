// Large kernels, by overlap-save. Only the columns are transformed, one to a lane, so nothing is
// shuffled or transposed. Each frequency's row is then filtered directly, by the same frequency of
// the kernel's columns. That leaves two multiply-adds a pixel for each column of the kernel.
#include <optional>

#include "variants/common/border.hpp"
#include "variants/filter2d/tiles.hpp"
#include "variants/filter2d/variants.hpp"

#define EC_HIGHWAY_FILE "variants/filter2d/fft.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/butterflies-inl.hpp"
#include "variants/common/error_check-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

using tag = hn::ScalableTag<float>;
using point = complex_lanes<tag>;
constexpr std::size_t lanes = hn::MaxLanes(tag());

/// An odd number of cache lines, so that a column falls in every set of the cache.
constexpr std::size_t pitch_for(std::size_t floats) { return round_up(floats, 32) + 16; }

/// The greatest magnitude, or a NaN if there is one. Rows are whole vectors.
float peak_of(matrix_view<const float> values) {
  const hn::RebindToSigned<tag> d;
  auto most = hn::Zero(d);
  for (std::size_t i = 0; i < values.rows; ++i) {
    for (std::size_t j = 0; j < values.columns; j += lanes)
      most = hn::Max(most, hn::BitCast(d, hn::Abs(hn::Load(tag(), &values(i, j)))));
  }
  return std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(d, most)));
}

/// Filters two strips of a tile. Their results stay here.
class strip_filter {
 public:
  strip_filter(std::size_t size, matrix_view<const float> kernel)
      : size_(size),
        taps_(kernel.columns),
        half_(round_up(strip_width + taps_ - 1, 16)),
        pitch_(pitch_for(2 * half_)),
        roots_(roots_of_unity(size)),
        points_(size * pitch_),
        spectrum_(size * taps_) {
    std::ranges::fill(points_.span(), 0);
    for (std::size_t i = 0; i < kernel.rows; ++i) {
      for (std::size_t j = 0; j < taps_; ++j)
        row((size - i) % size)[j] = kernel(i, j) / static_cast<float>(size);
    }
    for (std::size_t n = size; n >= 4; n /= 4) {
      for (std::size_t first = 0; first < size; first += n) split(first, n, row(0), pitch_, half_);
    }
    for (std::size_t f = 0; f < size; ++f) {
      for (std::size_t j = 0; j < taps_; ++j)
        spectrum_[(f * taps_) + j] = {row(f)[j], row(f)[half_ + j]};
    }
  }

  /// How many columns of a tile are read.
  [[nodiscard]] std::size_t reach() const { return strip_width + half_; }

  void run(matrix_view<const float> tile) {
    split(0, size_, tile.data, tile.stride, strip_width);
    filter(0, size_);
  }

  /// The last `kernel.rows - 1` rows have wrapped around.
  [[nodiscard]] matrix_view<float> results(std::size_t strip) const {
    // The inverse transform leaves the parts swapped.
    return {row(0) + (strip == 0 ? half_ : 0), size_, strip_width, pitch_};
  }

 private:
  [[nodiscard]] float* row(std::size_t i) const { return &points_[i * pitch_]; }

  /// Rows that have been split once. Depth first, so that most of the work is in the L1 cache.
  void filter(std::size_t first, std::size_t n) {
    for (std::size_t at = first; at < first + n; at += n / 4) {
      if (n == 4) {
        filter_row(at);
      } else {
        split(at, n / 4, row(0), pitch_, half_);
        filter(at, n / 4);
      }
    }
    butterflies<false>(first, n, row(0), pitch_, half_, strip_width);
  }

  void split(std::size_t first, std::size_t n, const float* from, std::size_t stride,
             std::size_t apart) {
    butterflies<true>(first, n, from, stride, apart, half_);
  }

  /// In `from`, the imaginary parts are so far `apart` from the real ones.
  template <bool Splits>
  void butterflies(std::size_t first, std::size_t n, const float* from, std::size_t stride,
                   std::size_t apart, std::size_t width) {
    const tag d;
    const std::size_t quarter = n / 4;
    const std::size_t pitch = pitch_;
    const std::size_t half = half_;
    for (std::size_t k = 0; k < quarter; ++k) {
      const std::size_t step = k * (size_ / n);
      const std::complex<float> roots[4] = {1, roots_[step], roots_[2 * step], roots_[3 * step]};
      const float* const in = from + ((first + k) * stride);
      float* const out = row(first + k);
      for (std::size_t x = 0; x < width; x += lanes) {
        point p[4];
        EC_LIB_UNROLLED
        for (std::size_t q = 0; q < 4; ++q) {
          const float* at = in + (q * quarter * stride) + x;
          p[q] = {hn::Load(d, at), hn::Load(d, at + apart)};
        }
        butterfly<Splits>(p, roots, 1);
        EC_LIB_UNROLLED
        for (std::size_t q = 0; q < 4; ++q) {
          float* at = out + (q * quarter * pitch) + x;
          hn::Store(p[q].real, d, at);
          hn::Store(p[q].imaginary, d, at + half);
        }
      }
    }
  }

  /// In place, since a result needs nothing to its left. It swaps the parts, for the inverse.
  void filter_row(std::size_t frequency) {
    constexpr std::size_t vectors = vector_registers / 4;
    const tag d;
    float* const real = row(frequency);
    float* const imaginary = real + half_;
    const std::complex<float>* const weights = &spectrum_[frequency * taps_];
    for (std::size_t x = 0; x < strip_width; x += vectors * lanes) {
      point sums[vectors];
      EC_LIB_UNROLLED
      for (point& sum : sums) sum = {hn::Zero(d), hn::Zero(d)};
      for (std::size_t j = 0; j < taps_; ++j) {
        const point weight{hn::Set(d, weights[j].real()), hn::Set(d, weights[j].imag())};
        EC_LIB_UNROLLED
        for (std::size_t v = 0; v < vectors; ++v) {
          auto a = hn::LoadU(d, real + x + j + (v * lanes));
          auto b = hn::LoadU(d, imaginary + x + j + (v * lanes));
          keep_in_register(a);
          keep_in_register(b);
          sums[v].real =
              hn::NegMulAdd(b, weight.imaginary, hn::MulAdd(a, weight.real, sums[v].real));
          sums[v].imaginary =
              hn::MulAdd(b, weight.real, hn::MulAdd(a, weight.imaginary, sums[v].imaginary));
        }
      }
      EC_LIB_UNROLLED
      for (std::size_t v = 0; v < vectors; ++v) {
        hn::Store(sums[v].imaginary, d, real + x + (v * lanes));
        hn::Store(sums[v].real, d, imaginary + x + (v * lanes));
      }
    }
  }

  std::size_t size_;
  std::size_t taps_;
  /// A row has so many real parts, and then as many imaginary ones.
  std::size_t half_;
  std::size_t pitch_;
  std::vector<std::complex<float>> roots_;
  scratch<float> points_;
  std::vector<std::complex<float>> spectrum_;
};

/// With what the results from (x, y) on need, borders included.
template <class T>
void fill_tile(matrix_view<float> tile, image_view<const T> in, std::size_t x, std::size_t y,
               matrix_view<const float> kernel) {
  const std::size_t back = kernel.columns / 2;
  const std::size_t before = back - std::min(back, x);
  const std::size_t first = x + before - back;
  const std::size_t inside = std::min(tile.columns - before, in.width - first);
  for (std::size_t i = 0; i < tile.rows; ++i) {
    const T* const from = in.row(replicated(y + i, kernel.rows / 2, in.height));
    float* const to = tile.row(i);
    std::fill_n(to, before, from[0]);
    copy_as_floats(from + first, inside, to + before);
    std::fill(to + before + inside, to + tile.columns, from[in.width - 1]);
  }
}

error_check check_for(matrix_view<const float> kernel, std::size_t stride) {
  std::vector<error_check::term> terms;
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    for (std::size_t j = 0; j < kernel.columns; ++j) {
      if (kernel(i, j) != 0)
        terms.push_back({static_cast<std::ptrdiff_t>((i * stride) + j), kernel(i, j)});
    }
  }
  return error_check(std::move(terms));
}

void mend_strips(const error_check& check, matrix_view<const float> tile,
                 const strip_filter& filter, std::size_t rows, std::size_t columns) {
  const float least = check.least_for(
      peak_of(tile), double{peak_of(filter.results(0))} + peak_of(filter.results(1)));
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; j += error_check::group)
      check.mend(&tile(i, j), least, &filter.results(j / strip_width)(i, j % strip_width));
  }
}

template <class T>
void filter_by_transforms(context& ctx, image_view<const T> in, image_view<T> out,
                          matrix_view<const float> kernel) {
  const auto copies = admit_filter(in, out, kernel);
  const std::size_t size = tiles_for(in.width, in.height, kernel).height;
  const std::size_t hop = size - kernel.rows + 1;
  constexpr std::size_t width = 2 * strip_width;
  const std::size_t across = round_up(in.width, width) / width;
  const auto filter_tiles = [&](std::size_t first, std::size_t count) HWY_ATTR {
    strip_filter filter(size, kernel);
    const scratch<float> room(size * pitch_for(filter.reach()));
    const matrix_view<float> tile{room.data(), size, filter.reach(), pitch_for(filter.reach())};
    std::optional<error_check> check;
    if constexpr (std::is_floating_point_v<T>) check = check_for(kernel, tile.stride);
    for (std::size_t number = first; number < first + count; ++number) {
      const std::size_t x = number % across * width;
      const std::size_t y = number / across * hop;
      const std::size_t columns = std::min(width, in.width - x);
      const std::size_t rows = std::min(hop, in.height - y);
      fill_tile(tile, in, x, y, kernel);
      filter.run(tile);
      if (check) mend_strips(*check, tile, filter, rows, columns);
      for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < columns; j += lanes) {
          const float* made = &filter.results(j / strip_width)(i, j % strip_width);
          store_sum(hn::Load(tag(), made), out.row(y + i) + x + j, columns - j);
        }
      }
    }
  };
  share_out(ctx, across * (round_up(in.height, hop) / hop), filter_tiles);
}

}  // namespace

#define EC_LIB_FILTER2D_OF(T)                                                                     \
  EC_HIGHWAY_VARIANT(filter2d)                                                                    \
  EC_REQUIRES(suits_transforms(in, kernel))                                                       \
  EC_RANK(1)                                                                                      \
  void filter2d_fft(image_view<const T> in, image_view<T> out, matrix_view<const float> kernel) { \
    context alone;                                                                                \
    filter_by_transforms(alone, in, out, kernel);                                                 \
  }                                                                                               \
  EC_HIGHWAY_VARIANT(filter2d)                                                                    \
  EC_REQUIRES(in.width* in.height >= 1 << 14, suits_transforms(in, kernel), ec::cores(2))         \
  EC_RANK(3)                                                                                      \
  void filter2d_fft_threads(context& ctx, image_view<const T> in, image_view<T> out,              \
                            matrix_view<const float> kernel) {                                    \
    filter_by_transforms(ctx, in, out, kernel);                                                   \
  }
EC_LIB_FILTER2D_OF(std::uint8_t)
EC_LIB_FILTER2D_OF(float)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
