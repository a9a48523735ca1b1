// Kernels whose weights are all one number. Windows share their sums, but none is had by taking a
// term away, which would leave the rounding error of a large value behind in its neighbours.
#include "variants/common/line_ring.hpp"
#include "variants/filter2d/separable.hpp"
#include "variants/filter2d/variants.hpp"

#define EC_HIGHWAY_FILE "variants/filter2d/box.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/weighted_sum-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

using tag = hn::ScalableTag<float>;
constexpr std::size_t lanes = hn::MaxLanes(tag());

/// Calls `use(x, pixels)` for each vector of a row. The last is filled up with zeros.
template <class T, class Use>
HWY_INLINE void for_each_vector(const T* row, std::size_t width, const Use& use) {
  std::size_t x = 0;
#pragma GCC unroll 2
  for (; x + lanes <= width; x += lanes) use(x, load_as_floats(row + x));
  if (x == width) return;
  T rest[lanes] = {};
  std::copy(row + x, row + width, rest);
  use(x, load_as_floats(rest));
}

/// The sums of a line's windows, from those of groups that are about the root of a window long.
class window_sums {
 public:
  window_sums(std::size_t width, std::size_t window)
      : width_(width),
        window_(window),
        group_(static_cast<std::size_t>(std::sqrt(window))),
        pitch_(round_up(window / 2, 16) + round_up(width + window, 16) + 16),
        room_(2 * pitch_) {
    std::ranges::fill(room_.span(), 0);
    const float* const groups = room_.data() + pitch_;
    for (std::size_t j = 0; j < window; j += j + group_ <= window ? group_ : 1)
      terms_.push_back((j + group_ <= window ? groups : line() - (window / 2)) + j);
  }

  /// For the caller to fill. It starts on a cache line.
  [[nodiscard]] float* line() const { return room_.data() + round_up(window_ / 2, 16); }

  template <class T>
  void write_to(T* out) const {
    replicate_ends(line(), width_, window_ / 2, (window_ - 1) / 2);
    const float* const first = line() - (window_ / 2);
    weighted_sum(
        group_, [=](std::size_t j) { return tap{first + j, 1}; }, room_.data() + pitch_,
        round_up(width_ + window_ - group_, lanes));
    weighted_sum(
        terms_.size(), [terms = terms_.data()](std::size_t t) { return tap{terms[t], 1}; }, out,
        width_);
  }

 private:
  std::size_t width_;
  std::size_t window_;
  std::size_t group_;
  std::size_t pitch_;
  scratch<float> room_;
  std::vector<const float*> terms_;
};

/// Down the image it is van Herk's method. With the rows in blocks of the kernel's height, a window
/// is the end of one block and the start of the next.
template <class T>
void filter_by_sums(image_view<const T> in, image_view<T> out, matrix_view<const float> kernel) {
  const auto copies = admit_filter(in, out, kernel);
  if (in.empty()) return;
  const tag d;
  const auto weight = hn::Set(d, kernel(0, 0));
  const auto row = [&](std::size_t y) { return in.row(replicated(y, kernel.rows / 2, in.height)); };
  const std::size_t pitch = round_up(in.width, 32) + 16;
  const std::size_t kept = std::min(kernel.rows, in.height);
  const scratch<float> room((kept + 1) * pitch);
  float* const start = room.data() + (kept * pitch);
  const window_sums across(in.width, kernel.columns);
  float* const line = across.line();
  for (std::size_t top = 0; top < in.height; top += kernel.rows) {
    const auto end_from = [&](std::size_t i) { return &room[std::min(i, kept - 1) * pitch]; };
    std::fill_n(start, pitch, 0);
    const float* later = start;
    for (std::size_t i = kernel.rows; i-- != 0; later = end_from(i)) {
      for_each_vector(row(top + i), in.width,
                      [=, sums = end_from(i)](std::size_t x, auto pixels) HWY_ATTR {
                        hn::Store(hn::MulAdd(pixels, weight, hn::Load(d, later + x)), d, sums + x);
                      });
    }
    std::copy_n(end_from(0), in.width, line);
    across.write_to(out.row(top));
    for (std::size_t i = 1; i < std::min(kernel.rows, in.height - top); ++i) {
      for_each_vector(row(top + kernel.rows + i - 1), in.width,
                      [=, end = end_from(i)](std::size_t x, auto pixels) HWY_ATTR {
                        const auto so_far = hn::MulAdd(pixels, weight, hn::Load(d, start + x));
                        hn::Store(so_far, d, start + x);
                        hn::Store(hn::Add(so_far, hn::Load(d, end + x)), d, line + x);
                      });
      across.write_to(out.row(top + i));
    }
  }
}

}  // namespace

#define EC_LIB_FILTER2D_OF(T)                                                                     \
  EC_HIGHWAY_VARIANT(filter2d)                                                                    \
  EC_REQUIRES(is_large_box(kernel))                                                               \
  void filter2d_box(image_view<const T> in, image_view<T> out, matrix_view<const float> kernel) { \
    filter_by_sums(in, out, kernel);                                                              \
  }
EC_LIB_FILTER2D_OF(std::uint8_t)
EC_LIB_FILTER2D_OF(float)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
