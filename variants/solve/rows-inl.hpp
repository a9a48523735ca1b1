// The passes of solve that read each element once or twice. See `matrix_passes`.
#if defined(EC_LIB_SOLVE_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_SOLVE_ROWS_INL
#undef EC_LIB_SOLVE_ROWS_INL
#else
#define EC_LIB_SOLVE_ROWS_INL
#endif

#include "variants/common/shuffles-inl.hpp"
#include "variants/solve/elimination.hpp"
#include "variants/solve/triangle.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

/// `row` becomes `scale` times what is left when each of `others`, times its factor, is taken away.
template <class T>
void reduce_row(T* row, const T* factors, matrix_view<T> others, T scale) {
  std::size_t j = 0;
  const auto reduce = [&]<std::size_t Vectors>(auto d,
                                               std::integral_constant<std::size_t, Vectors>) {
    constexpr std::size_t lanes = hn::MaxLanes(decltype(d)());
    for (; j + (Vectors * lanes) <= others.columns; j += Vectors * lanes) {
      hn::Vec<decltype(d)> left[Vectors];
      EC_LIB_UNROLLED
      for (std::size_t v = 0; v < Vectors; ++v) left[v] = hn::LoadU(d, row + j + (v * lanes));
      for (std::size_t k = 0; k < others.rows; ++k) {
        const auto factor = hn::Set(d, factors[k]);
        EC_LIB_UNROLLED
        for (std::size_t v = 0; v < Vectors; ++v) {
          left[v] = hn::NegMulAdd(factor, hn::LoadU(d, others.row(k) + j + (v * lanes)), left[v]);
        }
      }
      EC_LIB_UNROLLED
      for (std::size_t v = 0; v < Vectors; ++v) {
        hn::StoreU(hn::Mul(left[v], hn::Set(d, scale)), d, row + j + (v * lanes));
      }
    }
  };
  reduce(hn::ScalableTag<T>(), constant<8>);
  reduce(hn::ScalableTag<T>(), constant<4>);
  reduce(hn::ScalableTag<T>(), constant<1>);
  reduce(hn::CappedTag<T, 4>(), constant<1>);
  reduce(hn::CappedTag<T, 1>(), constant<1>);
}

template <class T>
void copy_scaled(matrix_view<const T> a, matrix_view<T> copy, T* row_scales, T* column_sums) {
  const hn::ScalableTag<T> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  const std::size_t n = a.columns;
  if (n < 2 * lanes) return copy_scaled_by_rows(a, copy, row_scales, column_sums);
  const auto scale_of = [&](const T* row) HWY_ATTR {
    const auto size_at = [&](std::size_t j) HWY_ATTR { return hn::Abs(hn::LoadU(d, row + j)); };
    auto even = size_at(n - (2 * lanes));
    auto odd = size_at(n - lanes);
    for (std::size_t j = 0; j + (2 * lanes) < n; j += 2 * lanes) {
      even = hn::Max(even, size_at(j));
      odd = hn::Max(odd, size_at(j + lanes));
    }
    return scale_for(hn::GetLane(hn::MaxOfLanes(d, hn::Max(even, odd))));
  };
  // A row ahead, which hides the latency.
  row_scales[0] = scale_of(a.row(0));
  for (std::size_t i = 0; i < a.rows; ++i) {
    if (i + 1 < a.rows) row_scales[i + 1] = scale_of(a.row(i + 1));
    const T scale = row_scales[i];
    const T* const from = a.row(i);
    T* const to = copy.row(i);
    std::size_t j = 0;
    for (; j + lanes <= n; j += lanes) {
      const auto scaled = hn::Mul(hn::LoadU(d, from + j), hn::Set(d, scale));
      hn::StoreU(scaled, d, to + j);
      hn::StoreU(hn::Add(hn::LoadU(d, column_sums + j), hn::Abs(scaled)), d, column_sums + j);
    }
#pragma GCC unroll 1
    for (std::size_t k = 0; k < n % lanes; ++k)
      column_sums[j + k] += std::abs(to[j + k] = from[j + k] * scale);
  }
}

/// Takes from `out` the products of x with some rows, whose length is a multiple of `band`.
template <std::size_t Rows = band, class T>
HWY_INLINE void subtract_products(matrix_view<T> rows, const T* x, T* out) {
  const hn::CappedTag<T, band> d;
  if (rows.columns == 0) return;
  if constexpr (Rows > 1) {
    for (std::size_t r = 0; rows.rows < Rows && r < rows.rows; ++r)
      subtract_products<1>(rows.part(r, 0, 1, rows.columns), x, out + r);
    if (rows.rows < Rows) return;
  }
  hn::Vec<decltype(d)> sums[Rows];
  EC_LIB_UNROLLED
  for (auto& sum : sums) sum = hn::Zero(d);
  for (std::size_t j = 0; j < rows.columns; j += hn::Lanes(d)) {
    const auto known = hn::LoadU(d, x + j);
    EC_LIB_UNROLLED
    for (std::size_t r = 0; r < Rows; ++r)
      sums[r] = hn::MulAdd(hn::LoadU(d, rows.row(r) + j), known, sums[r]);
  }
  const auto totals = sums_of_lanes(d, sums);
  EC_LIB_UNROLLED
  for (std::size_t r = 0; r < Rows; ++r) out[r] -= totals[r];
}

template <class T>
void substitute(matrix_view<T> lu, T* x) {
  const std::size_t n = lu.rows;
  for (std::size_t i = 0; i < n; i += band) {
    const std::size_t count = std::min(band, n - i);
    subtract_products(lu.part(i, 0, count, i), x, x + i);
    solve_triangle<false, false>(x, i, count, lu);
  }
  for (std::size_t end = n, i = 0; end != 0; end = i) {
    i = end - std::min(band, end);
    subtract_products(lu.part(i, end, end - i, n - end), x + end, x + i);
    solve_triangle<true, true>(x, i, end - i, lu);
  }
}

template <class T>
void substitute_transposed(matrix_view<T> lu, T* x) {
  const std::size_t n = lu.rows;
  const auto transposed = [&](std::size_t i, std::size_t k) { return lu(k, i); };
  for (std::size_t i = 0, end = 0; i < n; i = end) {
    end = std::min(i + band, n);
    solve_triangle<false, true>(x, i, end - i, transposed);
    reduce_row(x + end, x + i, lu.part(i, end, end - i, n - end), T{1});
  }
  for (std::size_t end = n, i = 0; end != 0; end = i) {
    i = (end - 1) / band * band;
    solve_triangle<true, false>(x, i, end - i, transposed);
    reduce_row(x, x + i, lu.part(i, 0, end - i, i), T{1});
  }
}

template <class T>
void add_terms(matrix_view<const T> a, const double* x, double* sums, double* sizes) {
  const hn::ScalableTag<double> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  constexpr std::size_t rows = 4;
  const std::size_t n = a.columns;
  if (n < std::max(rows, lanes)) return add_terms_by_rows(a, x, sums, sizes);
  const auto load = [&](const T* from) HWY_ATTR {
    if constexpr (std::is_same_v<T, double>) {
      return hn::LoadU(d, from);
    } else {
      return hn::PromoteTo(d, hn::LoadU(hn::Rebind<T, decltype(d)>(), from));
    }
  };
  // The last rows overlap those before, and so do the odd columns, whose sums come first.
  const auto is_odd = hn::FirstN(d, n % lanes);
  for (std::size_t next = 0; next < n; next += rows) {
    const std::size_t i = std::min(next, n - rows);
    hn::Vec<decltype(d)> sum[rows];
    hn::Vec<decltype(d)> size[rows];
    EC_LIB_UNROLLED
    for (std::size_t r = 0; r < rows; ++r) {
      sum[r] = hn::IfThenElseZero(is_odd, hn::Mul(load(a.row(i + r)), hn::LoadU(d, x)));
      size[r] = hn::Abs(sum[r]);
    }
    for (std::size_t j = n % lanes; j < n; j += lanes) {
      const auto known = hn::LoadU(d, x + j);
      EC_LIB_UNROLLED
      for (std::size_t r = 0; r < rows; ++r) {
        auto factor = load(a.row(i + r) + j);
        keep_in_register(factor);
        sum[r] = hn::MulAdd(factor, known, sum[r]);
        size[r] = hn::MulAdd(hn::Abs(factor), hn::Abs(known), size[r]);
      }
    }
    std::ranges::copy(sums_of_lanes(d, sum), sums + i);
    std::ranges::copy(sums_of_lanes(d, size), sizes + i);
  }
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
