// Descriptions whose results depend on how they are added up, or on what a discarded value does.
#pragma once

#include <ec/mapreduce.hpp>

namespace sums {
namespace mr = ec::mr;

template <class T>
using values = std::span<const T>;

EC_BUNDLE
std::pair<float, double> totals(values<float> all);
EC_MAPREDUCE(totals)
inline auto in_both_types(values<float> all) {
  return all | mr::filter([](auto x) { return x != -1; }) |
         mr::map([](auto x) { return std::pair(x, x * 0.1); }) | mr::reduce(mr::sum);
}

EC_BUNDLE
void totals_by_parity(values<float> all, std::span<float> narrow, std::span<double> wide);
EC_MAPREDUCE(totals_by_parity)
inline auto keyed(values<float> all, std::span<float> narrow, std::span<double> wide) {
  return mr::zip(mr::indices(all.size()), all) |
         mr::map([](auto i, auto x) { return std::tuple(i & 1, x, x * 0.1); }) |
         mr::reduce_by_key(mr::sum, narrow, wide);
}

EC_BUNDLE
void multiples(values<float> all, values<float> factors, std::span<float> out);
EC_MAPREDUCE(multiples)
inline auto nested(values<float> all, values<float> factors, std::span<float> out) {
  const auto body = [all](auto factor) {
    return mr::sum(all | mr::map([factor](auto x) { return x * factor; }));
  };
  return factors | mr::map(body) | mr::store(out);
}

EC_BUNDLE
std::tuple<std::int64_t, std::uint64_t, double, unsigned> wide_totals(values<int> all);
EC_MAPREDUCE(wide_totals)
inline auto widened(values<int> all) {
  const auto body = [](auto x) {
    return std::tuple(-x, mr::cast<unsigned>(x), x, mr::cast<unsigned>(x));
  };
  return all | mr::map(body) | mr::reduce(mr::sum);
}

EC_BUNDLE
double mean(values<int> all);
EC_MAPREDUCE(mean)
inline auto finished(values<int> all) {
  return all | mr::reduce(mr::sum) | mr::then([count = all.size()](auto total) {
           return static_cast<double>(total) / static_cast<double>(count);
         });
}

inline constexpr auto quotient = [](auto x, auto y) {
  return mr::select(y != 0 && y != -1, (x / y) + (x % y), 0);
};

/// Quotients of elements, of the indices of a nested loop, and of what such loops give.
EC_BUNDLE
void guarded(values<int> x, values<int> y, std::span<int> out);
EC_MAPREDUCE(guarded)
inline auto dividing(values<int> x, values<int> y, std::span<int> out) {
  const auto body = [](auto a, auto b) {
    const auto of_indices =
        mr::sum(mr::indices(4) | mr::map([](auto j) { return quotient(6, j); }));
    const auto count = mr::sum(mr::indices(2) | mr::filter([b](auto j) { return j < b; }) |
                               mr::map([](auto) { return 1; }));
    return quotient(a, b) + of_indices + quotient(100, count);
  };
  return mr::zip(x, y) | mr::map(body) | mr::store(out);
}

/// The greatest, by an operator that divides by its identity.
EC_BUNDLE
int guarded_operator(values<int> all);
EC_MAPREDUCE(guarded_operator)
inline auto combining(values<int> all) {
  const auto greater = [](auto a, auto b) { return mr::select(a != 0 && b / a == 0, a, b); };
  return all | mr::reduce(mr::commutative(0, greater));
}

}  // namespace sums
