#include "variants/common/line_ring.hpp"
#include "variants/filter2d/separable.hpp"
#include "variants/filter2d/variants.hpp"

#define EC_HIGHWAY_FILE "variants/filter2d/simd.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/weighted_sum-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// A row as floats, with the borders that a kernel of so many columns reads.
template <class T>
void widen(const T* row, std::size_t width, std::size_t columns, float* line) {
  float* to = line + (columns / 2);
  copy_as_floats(row, width, to);
  replicate_ends(to, width, columns / 2, (columns - 1) / 2);
}

/// The weights of a kernel that are not zero, on a window of lines.
class weights {
 public:
  explicit weights(matrix_view<const float> kernel) {
    places_.reserve(kernel.rows * kernel.columns);
    taps_.reserve(kernel.rows * kernel.columns);
    for (std::size_t i = 0; i < kernel.rows; ++i) {
      for (std::size_t j = 0; j < kernel.columns; ++j) {
        if (kernel(i, j) == 0) continue;
        places_.push_back({i, j});
        taps_.push_back({nullptr, kernel(i, j)});
      }
    }
  }

  template <class Out>
  void apply(const float* const* lines, Out* out, std::size_t width) {
    for (std::size_t t = 0; t < taps_.size(); ++t) {
      taps_[t].line = lines[places_[t].row] + places_[t].column;
    }
    weighted_sum(
        taps_.size(), [taps = taps_.data()](std::size_t t) { return taps[t]; }, out, width);
  }

 private:
  std::vector<kernel_place> places_;
  std::vector<tap> taps_;
};

template <class T>
void filter_directly(image_view<const T> in, image_view<T> out, matrix_view<const float> kernel) {
  const auto copies = admit_filter(in, out, kernel);
  if (in.empty()) return;
  weights all(kernel);
  line_ring<float> ring(in.height, kernel.rows, kernel.rows / 2, in.width + kernel.columns);
  for (std::size_t y = 0; y < in.height; ++y) {
    const auto lines = ring.advance(
        [&](std::size_t row, float* line) { widen(in.row(row), in.width, kernel.columns, line); });
    all.apply(lines.data(), out.row(y), in.width);
  }
}

template <class T>
void filter_in_two_passes(image_view<const T> in, image_view<T> out,
                          matrix_view<const float> kernel) {
  const auto copies = admit_filter(in, out, kernel);
  if (in.empty()) return;
  const kernel_factors factors = factors_of(kernel);
  weights across({factors.across.data(), 1, kernel.columns});
  weights down({factors.down.data(), kernel.rows, 1});
  std::vector<float> widened(in.width + kernel.columns + 16);
  const float* const one_line = widened.data();
  line_ring<float> ring(in.height, kernel.rows, kernel.rows / 2, in.width);
  for (std::size_t y = 0; y < in.height; ++y) {
    const auto lines = ring.advance([&](std::size_t row, float* line) {
      widen(in.row(row), in.width, kernel.columns, widened.data());
      across.apply(&one_line, line, in.width);
    });
    down.apply(lines.data(), out.row(y), in.width);
  }
}

}  // namespace

// They exclude each other, since a plan times them on different kernels and cannot compare them.
#define EC_LIB_FILTER2D_OF(T)                                                                      \
  EC_HIGHWAY_VARIANT(filter2d)                                                                     \
  EC_REQUIRES(is_separable(kernel))                                                                \
  void filter2d_separable(image_view<const T> in, image_view<T> out,                               \
                          matrix_view<const float> kernel) {                                       \
    filter_in_two_passes(in, out, kernel);                                                         \
  }                                                                                                \
  EC_HIGHWAY_VARIANT(filter2d)                                                                     \
  EC_REQUIRES(!is_separable(kernel))                                                               \
  void filter2d_simd(image_view<const T> in, image_view<T> out, matrix_view<const float> kernel) { \
    filter_directly(in, out, kernel);                                                              \
  }
EC_LIB_FILTER2D_OF(std::uint8_t)
EC_LIB_FILTER2D_OF(float)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
