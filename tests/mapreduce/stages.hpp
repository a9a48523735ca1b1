// Scans, stencils, ragged loops, maps and buffers.
#pragma once

#include <complex>
#include <ec/buffer.hpp>
#include <ec/mapreduce.hpp>
#include <unordered_map>

namespace staged {
namespace mr = ec::mr;

using ints = std::span<const int>;
using grid = ec::lib::matrix_view<const int>;

template <class In, class Out>
EC_BUNDLE
EC_INSTANCES(prefix<int, int>, prefix<int, long>, prefix<float, float>)
void prefix(std::span<const In> in, std::span<Out> out);
template <class In, class Out>
EC_MAPREDUCE(prefix)
auto summing(std::span<const In> in, std::span<Out> out) {
  return in | mr::scan(mr::sum) | mr::store(out);
}

EC_BUNDLE
void steady_prefix(std::span<const float> in, std::span<float> out);
EC_MAPREDUCE(steady_prefix)
inline auto steadily(std::span<const float> in, std::span<float> out) {
  return in | mr::exclusive_scan(mr::sum) | mr::store(out) | mr::deterministic;
}

/// Not associative.
EC_BUNDLE
void decay(ints in, std::span<int> out);
EC_MAPREDUCE(decay)
inline auto halving(ints in, std::span<int> out) {
  return in | mr::scan(mr::in_order(7, [](int so_far, int x) { return (so_far / 2) + x; })) |
         mr::stencil(1, mr::constant(-1), [](auto at) { return at(1) - at(-1); }) | mr::store(out);
}

/// With a radius of its own, and `reach` for an offset.
EC_BUNDLE
void blur(grid in, int radius, int reach, ec::lib::matrix_view<int> out);
EC_MAPREDUCE(blur)
inline auto boxing(grid in, int radius, int reach, ec::lib::matrix_view<int> out) {
  const auto body = [reach](auto at) {
    return at(-reach, reach) + mr::sum(mr::indices(-reach, reach + 1) |
                                       mr::map([=](auto i) { return at(i, -i) * (i + 9); }));
  };
  return mr::cells(in) | mr::stencil(static_cast<std::size_t>(radius), mr::replicate, body) |
         mr::store(out);
}

EC_BUNDLE
void twice(grid in, ec::lib::matrix_view<long> out);
EC_MAPREDUCE(twice)
inline auto fused(grid in, ec::lib::matrix_view<long> out) {
  const auto first =
      mr::cells(in) | mr::map([](auto x) { return x + 1; }) |
      mr::stencil(1, mr::constant(5), [](auto at) { return at(-1, 0) + (2 * at(1, 1)); }) |
      mr::stencil(2, mr::wrap, [](auto at) { return at(2, -2) - (3 * at(-1, 1)); });
  return mr::zip(first, mr::cells(in)) | mr::map([](auto a, auto b) { return a * b; }) |
         mr::store(out);
}

EC_BUNDLE
void sparse_times(ints starts, ints columns, std::span<const float> x, std::span<float> y);
EC_MAPREDUCE(sparse_times)
inline auto by_rows(ints starts, ints columns, std::span<const float> x, std::span<float> y) {
  const auto row = [s = mr::table(starts), c = mr::table(columns), v = mr::table(x)](auto r) {
    return mr::sum(mr::indices(s[r], s[r + 1]) | mr::map([=](auto j) { return v[c[j]]; }));
  };
  return mr::indices(static_cast<int>(y.size())) | mr::map(row) | mr::store(y);
}

EC_BUNDLE
void row_sums(ec::lib::matrix_view<const float> in, std::span<float> out);
EC_MAPREDUCE(row_sums)
inline auto along(ec::lib::matrix_view<const float> in, std::span<float> out) {
  return mr::rows(in) | mr::map([](auto row) { return mr::sum(row); }) | mr::store(out);
}

EC_BUNDLE
void weigh(ints keys, std::unordered_map<int, float>& weights);
EC_MAPREDUCE(weigh)
inline auto tenths(ints keys, std::unordered_map<int, float>& weights) {
  return keys | mr::map([](auto key) { return std::pair(key, 0.1F); }) |
         mr::reduce_by_key(mr::sum, weights);
}

using complex = std::complex<double>;

EC_BUNDLE
complex turned(std::span<const complex> in, complex by);
EC_MAPREDUCE(turned)
inline auto turning(std::span<const complex> in, complex by) {
  return in | mr::map([by](auto z) { return (mr::exp(z * by) / (z + 2)) - mr::log(z); }) |
         mr::reduce(mr::sum);
}

EC_BUNDLE
void look_up(const ec::buffer<int>& in, ec::buffer_view<const int> table, ec::buffer<int>& out);
EC_MAPREDUCE(look_up)
inline auto looking(const ec::buffer<int>& in, ec::buffer_view<const int> table,
                    ec::buffer<int>& out) {
  return in | mr::map([t = mr::table(table)](auto i) { return t[i]; }) | mr::store(out);
}

/// A round of k-means in two dimensions.
EC_BUNDLE
void assign(const ec::buffer<float>& points, ec::lib::matrix_view<const float> centres,
            ec::buffer<double>& sums, std::span<int> counts);
EC_MAPREDUCE(assign)
inline auto nearest(const ec::buffer<float>& points, ec::lib::matrix_view<const float> centres,
                    ec::buffer<double>& sums, std::span<int> counts) {
  const auto keyed = [centres](auto point) {
    const auto away = [&](auto centre) {
      return mr::abs(point[0] - centre[0]) + mr::abs(point[1] - centre[1]);
    };
    return std::tuple(mr::argmin(mr::rows(centres) | mr::map(away)).index, point, 1);
  };
  return mr::rows(mr::matrix(points, 2)) | mr::map(keyed) |
         mr::reduce_by_key(mr::sum, mr::matrix(sums, 2), counts);
}

}  // namespace staged
