// ec::lib::filter2d, specialised on its weights.
#pragma once

#include <ec/specialize.hpp>
#include <optional>

#include "variants/common/line_ring.hpp"
#include "variants/filter2d/separable.hpp"
#include "variants/filter2d/tiles.hpp"
#include "variants/filter2d/variants.hpp"

namespace ec::lib::detail {

inline constexpr std::size_t most_rows_at_once = 4;

/// Neighbouring rows share most of their loads, so the kernel makes several at once. But rows that
/// are a multiple of 4 KiB apart compete for the eight ways of one set of the cache, which
/// matters where there is little arithmetic.
template <class T>
std::size_t rows_at_once_for(image_view<const T> in, matrix_view<const float> kernel) {
  const bool compete = in.stride * sizeof(T) % 4096 == 0;
  return compete && std::is_floating_point_v<T> && kernel.rows <= 3 ? 2 : most_rows_at_once;
}

/// The weights end to end, as a key wants them.
class packed_weights {
 public:
  static constexpr std::size_t most = 121;

  explicit packed_weights(matrix_view<const float> kernel) : size_(kernel.rows * kernel.columns) {
    copy_rows(kernel,
              packed_at(values_.data(), matrix_view<float>{nullptr, kernel.rows, kernel.columns}));
  }

  static bool can_hold(matrix_view<const float> kernel) {
    return !kernel.empty() && kernel.rows <= most / kernel.columns && kernel.data != nullptr &&
           kernel.stride >= kernel.columns;
  }

  [[nodiscard]] const float* data() const { return values_.data(); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::size_t size_;
  std::array<float, most> values_{};
};

/// What makes whole numbers of the weights, if sums of bytes then fit in 16 bits: a power of two,
/// or the number of weights in an odd mean. That is never near a half, so floats round it the same
/// way.
std::optional<int> integer_scale(std::span<const float> weights);

/// For weights that can be packed. A kernel repeats the first pass of a separable filter for each
/// group of rows, which only few rows or narrow lanes make up for.
template <class T>
bool gains_from_a_kernel(image_view<const T> in, matrix_view<const float> kernel) {
  if (is_large_box(kernel)) return false;
  if (!is_separable(kernel)) return !suits_transforms(in, kernel);
  if (kernel.rows <= 3) return true;
  const packed_weights weights(kernel);
  return std::is_integral_v<T> && integer_scale({weights.data(), weights.size()});
}

/// Whether the vector variants for this CPU round a multiplication and an addition together.
inline bool vectors_fuse() { return (cpu.avx2 && cpu.fma) || cpu.neon; }

/// Narrower calls would need a second copy of the kernel's loop.
inline constexpr std::size_t least_span = 32;

/// Makes `width` pixels of each of `rows_at_once` rows. Row i of the first window is at
/// `lines[starts[i]]`.
template <class T>
void filter_code(std::size_t rows_at_once, bool fuses, std::size_t columns,
                 std::span<const float> weights, gen::span<const T> lines,
                 gen::span<const std::size_t> starts, gen::span<T> out, gen::index stride,
                 gen::index width);

/// The inside of the image is read where it lies. The two ends of each row, with their borders, are
/// copied side by side to a narrow image, and filtered there. `rows_at_once` is what `filter_rows`
/// was made for.
template <class T, class Kernel>
void filter_by(const Kernel& filter_rows, std::size_t rows_at_once, image_view<const T> in,
               image_view<T> out, matrix_view<const float> kernel) {
  const auto copies = admit_filter(in, out, kernel);
  const std::size_t left = kernel.columns / 2;
  const std::size_t right = left - (left != 0 && kernel.columns % 2 == 0 ? 1 : 0);
  const std::size_t reach = left + right;
  const std::size_t ends_width = std::max(2 * reach, least_span);
  const std::size_t height = kernel.rows + rows_at_once - 1;
  const scratch<T> ends(rows_at_once * ends_width);
  line_ring<T> ring(in.height, height, kernel.rows / 2, ends_width + reach);
  const auto copy_ends = [&](std::size_t y, T* line) {
    std::copy_n(in.row(y), reach, line + left);
    std::copy_n(in.row(y) + in.width - reach, reach, line + left + reach);
    replicate_ends(line + left, 2 * reach, left, right);
  };
  std::array<std::size_t, packed_weights::most + most_rows_at_once> starts{};
  for (std::size_t y = 0; y + rows_at_once <= in.height; ++y) {
    const auto lines = reach != 0 ? ring.advance(copy_ends) : std::span<const T* const>();
    // The last rows overlap those before.
    if (y % rows_at_once != 0 && y + rows_at_once != in.height) continue;
    for (std::size_t i = 0; i < height; ++i) {
      starts[i] = replicated(y + i, kernel.rows / 2, in.height) * in.stride;
    }
    filter_rows({in.data, in.row(in.height - 1) + in.width}, {starts.data(), height},
                {out.row(y) + left, out.row(y + rows_at_once - 1) + in.width}, out.stride,
                in.width - reach);
    if (reach == 0) continue;
    filter_rows(ring.storage(), ring.starts_of(lines, starts), ends.span(), ends_width, ends_width);
    for (std::size_t i = 0; i < rows_at_once; ++i) {
      std::copy_n(&ends[i * ends_width], left, out.row(y + i));
      std::copy_n(&ends[(i * ends_width) + (2 * reach) - right], right,
                  out.row(y + i) + in.width - right);
    }
  }
}

template <class T>
EC_GENERATOR(filter2d)
EC_REQUIRES(packed_weights::can_hold(kernel), in.width >= kernel.columns + least_span,
            in.height >= most_rows_at_once, gains_from_a_kernel(in, kernel))
EC_RANK(1)
auto filter2d_generated(image_view<const T> in, image_view<T> out,
                        matrix_view<const float> kernel) {
  const std::size_t rows_at_once = rows_at_once_for(in, kernel);
  return gen::specialize<filter_code<T>>(rows_at_once, vectors_fuse(), kernel.columns,
                                         packed_weights(kernel))
      .drive(
          [=](const auto& filter_rows) { filter_by(filter_rows, rows_at_once, in, out, kernel); });
}

}  // namespace ec::lib::detail
