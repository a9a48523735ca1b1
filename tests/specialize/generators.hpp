#pragma once

#include <ec/specialize.hpp>

#include "tests/specialize/bundles.hpp"

namespace made {

namespace gen = ec::gen;

EC_GENERATOR(power)
inline auto power_unrolled(double x, unsigned n) {
  const auto code = [](unsigned exponent, gen::value<double> base) {
    gen::value<double> result{1};
    for (; exponent != 0; exponent /= 2, base *= base) {
      if (exponent % 2 != 0) result *= base;
    }
    return result;
  };
  return gen::specialize(code, n).call(x);
}

void fir_code(std::span<const float> taps, gen::span<const float> in, gen::span<float> out);

EC_GENERATOR(fir)
EC_REQUIRES(!taps.empty())
EC_TRAITS(unrolled)
inline auto fir_generated(std::span<const float> in, std::span<const float> taps,
                          std::span<float> out) {
  return gen::specialize<fir_code>(taps).call(in, out);
}

gen::value<std::int64_t> tagged_code(std::int64_t a, std::int64_t b);

EC_GENERATOR(tagged)
inline auto tagged_generated(std::int64_t a, std::int64_t b, const std::function<void()>& during) {
  return gen::specialize<tagged_code>(a, b).drive([&during](const auto& kernel) {
    if (during) during();
    return kernel();
  });
}

gen::value<bool> attempt_code(fault wanted, gen::value<int> x);

EC_GENERATOR(attempt)
inline auto attempt_generated(fault wanted) {
  return gen::specialize<attempt_code>(wanted).call(1);
}

inline gen::value<int> alone_code(int n) { return gen::value<int>(n); }

EC_GENERATOR(alone)
inline auto alone_generated(int n) { return gen::specialize<alone_code>(n).call(); }

template <class T>
void scale_code(T factor, gen::span<T> values) {
  gen::for_each(values.size(), [&](gen::index i) { values[i] *= factor; });
}

template <class T>
EC_GENERATOR(scale)
EC_REQUIRES(ec::cores(2))
auto scale_generated(std::span<T> values, T factor) {
  return gen::specialize<scale_code<T>>(factor).drive([=](ec::context& ctx, const auto& kernel) {
    ctx.parallel_for(values.size(), [&](std::size_t begin, std::size_t end) {
      kernel(values.subspan(begin, end - begin));
    });
    return ctx.cores();
  });
}

}  // namespace made
