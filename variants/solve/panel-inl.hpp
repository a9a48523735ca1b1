// LU factorisation of a few columns, on a transposed copy in which each is contiguous.
#if defined(EC_LIB_SOLVE_PANEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_SOLVE_PANEL_INL
#undef EC_LIB_SOLVE_PANEL_INL
#else
#define EC_LIB_SOLVE_PANEL_INL
#endif

#include "variants/common/shuffles-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

template <class T, std::size_t Width>
class panel {
  using tag = hn::ScalableTag<T>;
  using vector = hn::Vec<tag>;

  static constexpr std::size_t lanes = hn::MaxLanes(tag());

 public:
  /// It exchanges rows within the columns of `block`.
  panel(linear_system<T>& system, index_range block)
      : system_(system), block_(block), room_(Width * odd_lines_for<T>(system.lu().rows)) {}

  /// These columns, from the diagonal down. The earlier ones have been eliminated from them.
  void factorise(std::size_t first, std::size_t count) {
    const std::size_t height = system_.lu().rows - first;
    const matrix_view<T> rows = system_.lu().part(first, first, height, count);
    // Columns end in zeros, up to a whole vector.
    columns_ = {room_.data(), count, round_up(height, lanes), odd_lines_for<T>(height)};
    for (std::size_t j = 0; j < count; ++j)
      hn::Store(hn::Zero(tag()), tag(), columns_.row(j) + columns_.columns - lanes);
    transpose(rows, columns_);
    for (std::size_t j = 0; j < count; ++j) {
      T* const column = columns_.row(j);
      const T greatest = eliminate(j);
      const std::size_t pivot = system_.has_weights()
                                    ? system_.heaviest(first + j, column + j, 1) - first
                                    : std::min(find(greatest, j), height - 1);
      const T value = column[pivot];
      column[pivot] = column[j];
      scale_from(j, 1 / value);
      column[j] = value;
      for (std::size_t k = 0; k < count; ++k) {
        if (k != j) std::swap(columns_(k, j), columns_(k, pivot));
      }
      system_.exchange(first + j, first + pivot, block_);
    }
    transpose(columns_.part(0, 0, count, height), rows);
  }

 private:
  /// The lanes of the vector that holds row j that are above it.
  static HWY_INLINE auto above(std::size_t j) { return hn::FirstN(tag(), j % lanes); }

  /// The earlier columns from column j. Returns its greatest magnitude from the diagonal down.
  HWY_INLINE T eliminate(std::size_t j) const {
    const tag d;
    T* const column = columns_.row(j);
    T factors[Width];
    EC_LIB_UNROLLED
    for (std::size_t i = 0; i < Width; ++i) {
      if (i == j) break;
      T left = column[i];
      EC_LIB_UNROLLED
      for (std::size_t k = 0; k < i; ++k) left -= factors[k] * columns_(k, i);
      factors[i] = left;
    }
    vector most = hn::Zero(d);
    std::size_t i = j / lanes * lanes;
    auto is_done = above(j);
    const auto reduce =
        [&]<std::size_t Vectors>(std::integral_constant<std::size_t, Vectors>) HWY_ATTR {
          for (; i + (Vectors * lanes) <= columns_.columns; i += Vectors * lanes) {
            vector left[Vectors];
            EC_LIB_UNROLLED
            for (std::size_t v = 0; v < Vectors; ++v)
              left[v] = hn::Load(d, column + i + (v * lanes));
            for (std::size_t k = 0; k < j; ++k) {
              const vector factor = hn::Set(d, factors[k]);
              EC_LIB_UNROLLED
              for (std::size_t v = 0; v < Vectors; ++v)
                left[v] =
                    hn::NegMulAdd(factor, hn::Load(d, columns_.row(k) + i + (v * lanes)), left[v]);
            }
            left[0] = hn::IfThenZeroElse(std::exchange(is_done, above(0)), left[0]);
            EC_LIB_UNROLLED
            for (std::size_t v = 0; v < Vectors; ++v) {
              hn::Store(left[v], d, column + i + (v * lanes));
              most = hn::Max(most, hn::Abs(left[v]));
            }
          }
        };
    reduce(constant<8>);
    reduce(constant<3>);
    reduce(constant<1>);
    EC_LIB_UNROLLED
    for (std::size_t k = 0; k < Width; ++k) {
      if (k == j) break;
      column[k] = factors[k];
    }
    return hn::GetLane(hn::MaxOfLanes(d, most));
  }

  /// The first row from j on at which column j is not less than this in magnitude.
  [[nodiscard]] HWY_INLINE std::size_t find(T magnitude, std::size_t j) const {
    const tag d;
    const auto is_less = [&](std::size_t i) HWY_ATTR {
      return hn::Lt(hn::Abs(hn::Load(d, columns_.row(j) + i)), hn::Set(d, magnitude));
    };
    std::size_t i = j / lanes * lanes;
    auto misses = hn::Or(above(j), is_less(i));
    while (hn::AllTrue(d, misses)) {
      i += lanes;
      if (i == columns_.columns) return j;
      misses = is_less(i);
    }
    return i + static_cast<std::size_t>(hn::FindFirstTrue(d, hn::Not(misses)));
  }

  HWY_INLINE void scale_from(std::size_t j, T scale) const {
    const tag d;
    T* const column = columns_.row(j);
    vector factor = hn::IfThenElse(above(j), hn::Set(d, 1), hn::Set(d, scale));
    for (std::size_t i = j / lanes * lanes; i < columns_.columns; i += lanes)
      hn::Store(hn::Mul(hn::Load(d, column + i), std::exchange(factor, hn::Set(d, scale))), d,
                column + i);
  }

  linear_system<T>& system_;
  index_range block_;
  scratch<T> room_;
  matrix_view<T> columns_;
};

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
