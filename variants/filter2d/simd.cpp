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

  [[nodiscard]] std::size_t count() const { return taps_.size(); }

  const tap* on(const float* const* lines) {
    for (std::size_t t = 0; t < taps_.size(); ++t) {
      taps_[t].line = lines[places_[t].row] + places_[t].column;
    }
    return taps_.data();
  }

  template <class Out>
  void apply(const float* const* lines, Out* out, std::size_t width) {
    weighted_sum(taps_.size(), [taps = on(lines)](std::size_t t) { return taps[t]; }, out, width);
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

/// The taps of one pass. With a `Count` other than 0 they are unrolled, and stay in registers.
template <std::size_t Count>
class pass {
 public:
  HWY_INLINE pass(weights& all, const float* const* lines) {
    std::copy_n(all.on(lines), Count, taps_.data());
  }
  static constexpr std::integral_constant<std::size_t, Count> count{};
  HWY_INLINE tap operator()(std::size_t t) const { return taps_[t]; }

 private:
  std::array<tap, Count> taps_;
};

template <>
class pass<0> {
 public:
  pass(weights& all, const float* const* lines) : count(all.count()), taps_(all.on(lines)) {}
  std::size_t count;
  HWY_INLINE tap operator()(std::size_t t) const { return taps_[t]; }

 private:
  const tap* taps_;
};

/// Makes `newest` from the widened row, and then `out` from a window that ends in it. Piece by
/// piece, so that reading the image, arithmetic and writing overlap.
template <std::size_t Count, class T>
HWY_NOINLINE void take_both_passes(weights& across, weights& down, const float* widened,
                                   float* newest, const float* const* window, T* out,
                                   std::size_t width, const T* next) {
  const pass<Count> first(across, &widened);
  const pass<Count> second(down, window);
  for_each_piece<Count == 0 ? 8 : 4>(
      width, [&](auto vectors, std::size_t x, std::size_t room) HWY_ATTR {
        constexpr std::size_t length = vectors * hn::MaxLanes(hn::ScalableTag<float>());
        for (std::size_t at = 0; at < length; at += 64 / sizeof(T))
          __builtin_prefetch(next + x + at);
        weigh_vectors<vectors>(first.count, first, x, newest, widest_vector);
        weigh_vectors<vectors>(second.count, second, x, out, room);
      });
}

template <class T>
void filter_in_two_passes(image_view<const T> in, image_view<T> out,
                          matrix_view<const float> kernel) {
  const auto copies = admit_filter(in, out, kernel);
  if (in.empty()) return;
  const kernel_factors factors = factors_of(kernel);
  weights across({factors.across.data(), 1, kernel.columns});
  weights down({factors.down.data(), kernel.rows, 1});
  const std::size_t count = across.count() == down.count() ? down.count() : 0;
  const auto take_both = count == 3   ? take_both_passes<3, T>
                         : count == 5 ? take_both_passes<5, T>
                         : count == 7 ? take_both_passes<7, T>
                                      : take_both_passes<0, T>;
  // The row itself starts on a cache line.
  const std::size_t left = kernel.columns / 2;
  const scratch<float> room(round_up(left, 16) + in.width + left + 32);
  std::ranges::fill(room.span(), 0);
  float* const widened = room.data() + round_up(left, 16) - left;
  line_ring<float> ring(in.height, kernel.rows, kernel.rows / 2, in.width);
  for (std::size_t y = 0; y < in.height; ++y) {
    float* newest = nullptr;
    const T* next = nullptr;
    const auto lines = ring.advance([&](std::size_t row, float* line) {
      if (newest != nullptr) across.apply(&widened, newest, in.width);
      widen(in.row(row), in.width, kernel.columns, widened);
      newest = line;
      next = in.row(std::min(row + 1, in.height - 1));
    });
    newest != nullptr
        ? take_both(across, down, widened, newest, lines.data(), out.row(y), in.width, next)
        : down.apply(lines.data(), out.row(y), in.width);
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
