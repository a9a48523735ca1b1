// One body for several CPUs, inline bundles, and pointers from `resolve`.
#pragma once

#include <ec/bundle.hpp>
#include <span>
#include <string_view>

namespace forms {

EC_BUNDLE
int weigh(std::span<const int> v);

template <class T>
EC_BUNDLE
EC_INSTANCES(dot<int>, dot<long>) T dot(std::span<const T> a, std::span<const T> b);

template <class T>
EC_VARIANT(dot)
EC_TARGETS(x86_64_v3, x86_64_v4, sve) T dot_loop(std::span<const T> a, std::span<const T> b) {
  T sum{};
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

EC_BUNDLE
inline std::string_view norm(int n);

EC_VARIANT(norm)
inline std::string_view norm_any(int /*n*/) { return "any"; }
EC_VARIANT(norm)
EC_REQUIRES(n > 9, ec::cpu.avx2)
inline std::string_view norm_wide([[maybe_unused]] int n) { return "wide"; }

EC_BUNDLE
std::string_view ranged(int n);

}  // namespace forms
