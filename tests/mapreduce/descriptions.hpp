#pragma once

#include "tests/mapreduce/machine.hpp"

namespace described {

inline auto kept_by(const program& code, samples in, const auto& run) {
  return mr::zip(in, mr::indices(in.size())) |
         mr::map([&code, run](auto each, auto index) { return run(code, each, index); }) |
         mr::filter([](auto /*fields*/, auto keep) { return keep; }) |
         mr::map([](auto fields, auto /*keep*/) { return fields; });
}

inline auto kept_by(const program& code, samples in) {
  return kept_by(code, in, [](const auto&... all) { return call_program(all...); });
}

EC_MAPREDUCE(survivors)
inline auto closing_up(const program& code, samples in, std::span<sample> out) {
  return kept_by(code, in, [](const auto&... all) { return run_program(all...); }) | mr::store(out);
}

EC_MAPREDUCE(least)
inline auto searching(const program& code, samples in) {
  return kept_by(code, in) | mr::map([](auto all) { return std::get<0>(all); }) |
         mr::reduce(mr::argmin);
}

/// x * first + second, and then the other: associative, but not commutative.
inline constexpr auto compose = [](auto f, auto g) {
  const auto [a, b] = f;
  const auto [c, d] = g;
  return std::pair(a * c, (b * c) + d);
};

EC_MAPREDUCE(composed)
inline auto composing(const program& code, samples in) {
  return kept_by(code, in) |
         mr::map([](auto all) { return std::pair(std::get<3>(all) | 1, std::get<5>(all)); }) |
         mr::reduce(mr::associative(affine{1, 0}, compose));
}

EC_MAPREDUCE(totals)
inline auto totalling(const program& code, samples in, std::span<std::int64_t> sums,
                      std::span<std::uint32_t> counts) {
  return kept_by(code, in) |
         mr::map([](auto all) { return std::tuple(std::get<5>(all), std::get<2>(all), 1); }) |
         mr::reduce_by_key(mr::sum, sums, counts);
}

EC_MAPREDUCE(running_peak)
inline auto climbing(const program& code, samples in, std::span<float> out) {
  return kept_by(code, in) | mr::map([](auto all) { return std::get<0>(all); }) |
         mr::scan(mr::max) | mr::store(out);
}

EC_MAPREDUCE(smoothed)
inline auto windowed(const program& code, samples in) {
  return in | mr::map([&code](auto each) {
           return std::get<3>(
               call_program(code, each, mr::cast<std::size_t>(std::get<5>(each))).first);
         }) |
         mr::exclusive_scan(mr::sum) |
         mr::stencil(3, mr::wrap, [](auto at) { return at(-3) ^ (at(2) * 3); }) |
         mr::map([](auto x) { return mr::cast<std::uint32_t>(x >> 3); }) | mr::reduce(mr::sum);
}

EC_MAPREDUCE(by_value)
inline auto tallying(const program& code, samples in, std::map<std::int16_t, std::int64_t>& sums) {
  return kept_by(code, in) |
         mr::map([](auto all) { return std::pair(std::get<6>(all), std::get<2>(all)); }) |
         mr::reduce_by_key(mr::sum, sums);
}

template <class T>
EC_MAPREDUCE(repeatable_sum)
auto squares(std::span<const T> values) {
  return values | mr::map([](auto x) { return x * x; }) | mr::reduce(mr::sum) | mr::deterministic;
}

EC_MAPREDUCE(alternating)
EC_REQUIRES(values.size() != 13)
EC_TRAITS(ordered)
inline auto folding(std::span<const int> values) {
  return values | mr::map([](auto x) { return x * 0.1; }) |
         mr::reduce(100.0, [](double so_far, double x) { return x - so_far; });
}

EC_VARIANT(alternating)
EC_RANK(-5)
inline double by_hand(std::span<const int> /*values*/) { return 13; }

EC_MAPREDUCE(momentum)
inline auto typed(std::span<const particle> all) {
  return all | mr::map([](const particle& each) { return each.position < 0 ? 0 : each.speed; }) |
         mr::reduce(mr::sum);
}

EC_MAPREDUCE(rectify)
inline auto sometimes(std::span<float> values, bool branches) {
  const auto body = [branches](auto x) {
    if (branches && static_cast<bool>(x < 0)) x = 0;
    return mr::max(x, 0) + 1;
  };
  return values | mr::map(body) | mr::store(values);
}

EC_MAPREDUCE(exchange)
inline auto crossing(std::span<const int> a, std::span<const int> b, std::span<int> new_a,
                     std::span<int> new_b) {
  return mr::zip(b, a) | mr::store(new_a, new_b);
}

EC_MAPREDUCE(quotients)
inline auto dividing(int first, int end, std::span<int> out) {
  return mr::indices(first, end) | mr::filter([](auto i) { return i != 0 && i != -1; }) |
         mr::map([](auto i) { return std::numeric_limits<int>::min() / i; }) | mr::store(out);
}

EC_MAPREDUCE(peaks)
inline auto by_key(std::span<const int> keys, std::span<const float> values,
                   std::span<float> greatest) {
  return mr::zip(keys, values) | mr::reduce_by_key(mr::max, greatest);
}

inline auto length_squared(std::span<const float> axis) {
  return axis | mr::map([](auto x) { return x * x; }) | mr::reduce(mr::sum);
}

EC_MAPREDUCE(project)
inline auto projecting(ec::lib::matrix_view<const float> in, std::span<const float> axis,
                       ec::lib::matrix_view<float> out) {
  const auto body = [axis](auto row) {
    const auto along = mr::sum(mr::zip(row, axis) | mr::map([](auto x, auto y) { return x * y; })) /
                       mr::evaluate(length_squared(axis));
    return axis | mr::map([along](auto y) { return along * y; });
  };
  return mr::rows(in) | mr::map(body) | mr::store(out);
}

EC_MAPREDUCE(functions_of)
inline auto calling(std::span<const double> x, std::span<double> out) {
  const auto body = [](auto v) {
    return mr::exp(v) + (2 * mr::log(v)) + (3 * mr::sin(v)) + (4 * mr::cos(v)) + (5 * mr::tan(v)) +
           (6 * mr::tanh(v)) + (7 * mr::erf(v)) + (8 * mr::round(v)) + (9 * mr::pow(v, 1.5)) +
           (10 * mr::atan2(v, 2));
  };
  return x | mr::map(body) | mr::store(out);
}

EC_MAPREDUCE(offset_each)
inline auto idioms(std::span<const std::pair<int, float>> keyed, const std::vector<float>& offsets,
                   std::span<std::pair<float, int>> out) {
  const auto body = [=](auto key, auto value) {
    // This lambda has a copy of the table, which is gone before a device needs it.
    const auto offset =
        mr::sum(mr::indices(2) | mr::map([=](auto j) { return mr::table(offsets)[key + j]; }));
    ++key;
    return std::pair(
        mr::select(value > 0, value + offset, std::numeric_limits<decltype(value)>::max()), key--);
  };
  return keyed | mr::map(body) | mr::store(out);
}

}  // namespace described
