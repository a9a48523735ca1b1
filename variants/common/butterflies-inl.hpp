// The steps of Fourier transforms of radix four, one to a lane.
#if defined(EC_LIB_BUTTERFLIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_BUTTERFLIES_INL
#undef EC_LIB_BUTTERFLIES_INL
#else
#define EC_LIB_BUTTERFLIES_INL
#endif

#include <complex>
#include <numbers>
#include <vector>

#include "variants/common/lanes-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

template <class D>
struct complex_lanes {
  hn::Vec<D> real;
  hn::Vec<D> imaginary;
};

/// Swapping the parts turns a transform into its inverse.
template <class D>
HWY_INLINE complex_lanes<D> swapped(const complex_lanes<D>& p) {
  return {p.imaginary, p.real};
}

template <class D>
HWY_INLINE complex_lanes<D> times(const complex_lanes<D>& p, const std::complex<float>& factor) {
  const auto real = hn::Set(D(), factor.real());
  const auto imaginary = hn::Set(D(), factor.imag());
  return {hn::NegMulAdd(p.imaginary, imaginary, hn::Mul(p.real, real)),
          hn::MulAdd(p.real, imaginary, hn::Mul(p.imaginary, real))};
}

template <class D>
HWY_INLINE void transform_four(complex_lanes<D> (&p)[4]) {
  using point = complex_lanes<D>;
  const auto sum = [](const point& a, const point& b) {
    return point{hn::Add(a.real, b.real), hn::Add(a.imaginary, b.imaginary)};
  };
  const auto difference = [](const point& a, const point& b) {
    return point{hn::Sub(a.real, b.real), hn::Sub(a.imaginary, b.imaginary)};
  };
  const point evens = sum(p[0], p[2]);
  const point odds = sum(p[1], p[3]);
  const point a = difference(p[0], p[2]);
  const point b = difference(p[1], p[3]);
  p[0] = sum(evens, odds);
  p[1] = {hn::Add(a.real, b.imaginary), hn::Sub(a.imaginary, b.real)};
  p[2] = difference(evens, odds);
  p[3] = {hn::Sub(a.real, b.imaginary), hn::Add(a.imaginary, b.real)};
}

/// A butterfly of decimation in frequency if it `Splits`, and else of decimation in time.
template <bool Splits, class D>
HWY_INLINE void butterfly(complex_lanes<D> (&p)[4], const std::complex<float>* roots,
                          std::size_t k) {
  if constexpr (Splits) transform_four(p);
  EC_LIB_UNROLLED
  for (std::size_t q = 1; q < 4; ++q) p[q] = times(p[q], roots[q * k]);
  if constexpr (!Splits) transform_four(p);
}

/// The first three quarters, which are all that butterflies use.
inline std::vector<std::complex<float>> roots_of_unity(std::size_t size) {
  std::vector<std::complex<float>> roots(size);
  const auto step = std::polar(1.0, -2 * std::numbers::pi / static_cast<double>(size));
  std::complex<double> root = 1;
  for (std::size_t k = 0; k < size / 4; ++k, root *= step) {
    roots[k] = root;
    roots[k + (size / 4)] = {roots[k].imag(), -roots[k].real()};
    roots[k + (size / 2)] = -roots[k];
  }
  return roots;
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
