#include <cmath>

#include "benchmarks/mapreduce/plain.hpp"

namespace plain {
namespace {

template <class T>
void calls(std::size_t n, const T* spot, const T* strike, const T* years, T* price) {
  const auto normal = [](T x) { return T(0.5) + (T(0.5) * std::erf(x * T(M_SQRT1_2))); };
#pragma omp simd
  for (std::size_t i = 0; i < n; ++i) {
    const T spread = T(0.3) * std::sqrt(years[i]);
    const T d = (std::log(spot[i] / strike[i]) + (T(0.065) * years[i])) / spread;
    price[i] =
        (spot[i] * normal(d)) - (strike[i] * std::exp(T(-0.02) * years[i]) * normal(d - spread));
  }
}

}  // namespace

void black_scholes(std::size_t n, const float* spot, const float* strike, const float* years,
                   float* price) {
  calls(n, spot, strike, years, price);
}
void black_scholes(std::size_t n, const double* spot, const double* strike, const double* years,
                   double* price) {
  calls(n, spot, strike, years, price);
}

}  // namespace plain
