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

/// One piece of two sums with the same weights, whose terms are at `line(row, tap)`. A constant
/// count is of weights that are not zero. The first row is stored last, so the two may be one.
template <std::size_t Vectors, class Count, class Line, class Out>
HWY_INLINE void weigh_two_rows(Count count, const float* weights, const Line& line, std::size_t x,
                               std::array<Out*, 2> out, std::size_t room) {
  const hn::ScalableTag<float> d;
  hn::Vec<decltype(d)> sums[2][Vectors];
  EC_LIB_UNROLLED
  for (std::size_t v = 0; v < Vectors; ++v) sums[0][v] = sums[1][v] = hn::Zero(d);
  for (std::size_t t = 0; t < count; ++t) {
    if (std::is_integral_v<Count> && weights[t] == 0) continue;
    const auto weight = hn::Set(d, weights[t]);
    EC_LIB_UNROLLED
    for (std::size_t s = 0; s < 2 * Vectors; ++s) {
      auto& sum = sums[s / Vectors][s % Vectors];
      auto terms = hn::LoadU(d, line(s / Vectors, t) + x + (s % Vectors * hn::Lanes(d)));
      keep_in_register(terms);
      sum = hn::MulAdd(terms, weight, sum);
    }
  }
  store_sums(sums[1], out[1] + x, room);
  store_sums(sums[0], out[0] + x, room);
}

template <class T>
struct pair_of_rows {
  std::array<float*, 2> widened{};
  /// What the first pass makes of those, unless null.
  std::array<float*, 2> newest{};
  /// What the second makes, unless null, of a window that has a line more than the kernel.
  std::array<T*, 2> out{};
  const float* const* window = nullptr;
  /// The rows of the image to fetch meanwhile.
  std::array<const T*, 2> next{};
};

/// Loads set the pace, and two rows share most of those of the second pass. It goes piece by piece,
/// so that reading the image, arithmetic and writing overlap. A `Side` other than 0 is unrolled.
template <std::size_t Side, class T>
HWY_NOINLINE void take_passes(const kernel_factors& factors, const pair_of_rows<T> rows,
                              std::size_t width) {
  const auto count_of = [](const std::vector<float>& weights) {
    if constexpr (Side == 0)
      return weights.size();
    else
      return constant<Side>;
  };
  const float* const across = factors.across.data();
  const float* const down = factors.down.data();
  const auto along = [&](std::size_t row, std::size_t t) { return rows.widened[row] + t; };
  const auto below = [&](std::size_t row, std::size_t t) { return rows.window[row + t]; };
  for_each_piece<4>(width, [&](auto vectors, std::size_t x, std::size_t room) HWY_ATTR {
    constexpr std::size_t length = vectors * hn::MaxLanes(hn::ScalableTag<float>());
    for (std::size_t at = 0; at < length; at += 64 / sizeof(T)) {
      for (const T* next : rows.next) __builtin_prefetch(next + x + at);
    }
    if (rows.newest[0] != nullptr)
      weigh_two_rows<vectors>(count_of(factors.across), across, along, x, rows.newest,
                              widest_vector);
    if (rows.out[0] != nullptr)
      weigh_two_rows<vectors>(count_of(factors.down), down, below, x, rows.out, room);
  });
}

template <class T>
auto passes_for(const kernel_factors& factors) {
  const auto is_full = [&](std::size_t side) {
    return factors.across.size() == side && factors.down.size() == side &&
           std::ranges::count(factors.across, 0) + std::ranges::count(factors.down, 0) == 0;
  };
  return is_full(3)   ? take_passes<3, T>
         : is_full(5) ? take_passes<5, T>
         : is_full(7) ? take_passes<7, T>
                      : take_passes<0, T>;
}

template <class T>
void filter_in_two_passes(image_view<const T> in, image_view<T> out,
                          matrix_view<const float> kernel) {
  const auto copies = admit_filter(in, out, kernel);
  if (in.empty()) return;
  const kernel_factors factors = factors_of(kernel);
  const auto take = passes_for<T>(factors);
  // Each row itself starts on a cache line.
  const std::size_t left = kernel.columns / 2;
  const std::size_t pitch = round_up(left, 16) + round_up(in.width + left, 16) + 32;
  const scratch<float> room(2 * pitch);
  std::ranges::fill(room.span(), 0);
  float* const widened = room.data() + round_up(left, 16) - left;
  line_ring<float> ring(in.height, kernel.rows + 1, kernel.rows / 2, in.width);
  const auto or_last = [&](std::size_t y) { return std::min(y, in.height - 1); };
  for (std::size_t y = 0; y < in.height; y += 2) {
    pair_of_rows<T> rows{.widened = {widened, widened + pitch}, .next = {in.data, in.data}};
    std::size_t waiting = 0;
    const auto prepare = [&](std::size_t row, float* line) {
      if (waiting == 2) take(factors, rows, in.width), waiting = 0;
      widen(in.row(row), in.width, kernel.columns, rows.widened[waiting]);
      rows.next[waiting] = in.row(or_last(row + 2));
      rows.newest[waiting++] = rows.newest[1] = line;
    };
    if (y != 0) ring.advance(prepare);
    rows.window = ring.advance(prepare).data();
    rows.out = {out.row(y), out.row(or_last(y + 1))};
    take(factors, rows, in.width);
  }
}

}  // namespace

// They exclude each other, since a plan times them on different kernels and cannot compare them.
#define EC_LIB_FILTER2D_OF(T)                                                                      \
  EC_HIGHWAY_VARIANT(filter2d)                                                                     \
  EC_REQUIRES(!is_large_box(kernel), is_separable(kernel))                                         \
  void filter2d_separable(image_view<const T> in, image_view<T> out,                               \
                          matrix_view<const float> kernel) {                                       \
    filter_in_two_passes(in, out, kernel);                                                         \
  }                                                                                                \
  EC_HIGHWAY_VARIANT(filter2d)                                                                     \
  EC_REQUIRES(!is_large_box(kernel), !is_separable(kernel))                                        \
  void filter2d_simd(image_view<const T> in, image_view<T> out, matrix_view<const float> kernel) { \
    filter_directly(in, out, kernel);                                                              \
  }
EC_LIB_FILTER2D_OF(std::uint8_t)
EC_LIB_FILTER2D_OF(float)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
