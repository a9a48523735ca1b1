// Everyday kernels, each from one description.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <ec/mapreduce.hpp>

namespace kernels {
namespace mr = ec::mr;

using floats = std::span<const float>;
using matrix = ec::lib::matrix_view<const float>;
using out_matrix = ec::lib::matrix_view<float>;

template <class T>
EC_BUNDLE
EC_INSTANCES(black_scholes<float>, black_scholes<double>)
void black_scholes(std::span<const T> spot, std::span<const T> strike, std::span<const T> years,
                   std::span<T> price);
template <class T>
EC_MAPREDUCE(black_scholes)
auto calls(std::span<const T> spot, std::span<const T> strike, std::span<const T> years,
           std::span<T> price) {
  const auto call = [](auto s, auto k, auto t) {
    const auto normal = [](auto x) {
      return T(0.5) + (T(0.5) * mr::erf(x * T(0.7071067811865476)));
    };
    const auto spread = T(0.3) * mr::sqrt(t);
    const auto d = (mr::log(s / k) + (T(0.065) * t)) / spread;
    return (s * normal(d)) - (k * mr::exp(T(-0.02) * t) * normal(d - spread));
  };
  return mr::zip(spot, strike, years) | mr::map(call) | mr::store(price);
}

EC_BUNDLE
void softmax(matrix in, out_matrix out);
EC_MAPREDUCE(softmax)
inline auto by_rows(matrix in, out_matrix out) {
  const auto normalised = [](auto row) {
    const auto raised = row | mr::map([most = mr::max(row)](auto x) { return mr::exp(x - most); });
    return raised | mr::map([scale = 1 / mr::sum(raised)](auto x) { return x * scale; });
  };
  return mr::rows(in) | mr::map(normalised) | mr::store(out);
}

inline auto relaxed() {
  return mr::stencil(1, mr::replicate,
                     [](auto at) { return 0.25F * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)); });
}

EC_BUNDLE
void jacobi(matrix in, out_matrix out);
EC_MAPREDUCE(jacobi)
inline auto one_sweep(matrix in, out_matrix out) {
  return mr::cells(in) | relaxed() | mr::store(out);
}

EC_BUNDLE
void jacobi_twice(matrix in, out_matrix out);
EC_MAPREDUCE(jacobi_twice)
inline auto two_sweeps(matrix in, out_matrix out) {
  return mr::cells(in) | relaxed() | relaxed() | mr::store(out);
}

template <class T>
EC_BUNDLE
EC_INSTANCES(prefix_sum<int>, prefix_sum<float>)
void prefix_sum(std::span<const T> in, std::span<T> out);
template <class T>
EC_MAPREDUCE(prefix_sum)
auto running(std::span<const T> in, std::span<T> out) {
  return in | mr::scan(mr::sum) | mr::store(out);
}

struct csr {
  std::span<const int> starts;
  std::span<const int> columns;
  floats values;
};

EC_BUNDLE
void csr_times(csr a, floats x, std::span<float> y);
EC_MAPREDUCE(csr_times)
inline auto ragged(csr a, floats x, std::span<float> y) {
  const auto row = [starts = mr::table(a.starts), entries = mr::table(mr::zip(a.columns, a.values)),
                    x = mr::table(x)](auto r) {
    return mr::sum(mr::indices(starts[r], starts[r + 1]) | mr::map([&](auto j) {
                     const auto [column, value] = entries[j];
                     return value * x[column];
                   }));
  };
  return mr::indices(y.size()) | mr::map(row) | mr::store(y);
}

using counts = boost::unordered_flat_map<std::uint64_t, std::uint32_t>;

/// Of a circular sequence, whose bases are 0 to 3.
EC_BUNDLE
void count_21_mers(std::span<const std::uint8_t> bases, counts& found);
EC_MAPREDUCE(count_21_mers)
inline auto windows(std::span<const std::uint8_t> bases, counts& found) {
  const auto seven = [](auto at) {
    auto code = +at(0);
    for (int i = 1; i < 7; ++i) code = (code << 2) | at(i);
    return code;
  };
  const auto three = [](auto at) {
    return std::pair(
        (mr::cast<std::uint64_t>(at(0)) << 28) | mr::cast<std::uint64_t>((at(7) << 14) | at(14)),
        1U);
  };
  return bases | mr::stencil(6, mr::wrap, seven) | mr::stencil(14, mr::wrap, three) |
         mr::reduce_by_key(mr::sum, found);
}

EC_BUNDLE
void row_sums(matrix in, std::span<float> out);
EC_MAPREDUCE(row_sums)
inline auto along(matrix in, std::span<float> out) {
  return mr::rows(in) | mr::map([](auto row) { return mr::sum(row); }) | mr::store(out);
}

}  // namespace kernels
