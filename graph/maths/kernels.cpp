// One level's table. SLEEF's `cinz` functions fuse nothing, and give the same bits on every CPU.
#include <sleef.h>

#include "graph/maths/error_function.hpp"
#include "graph/maths/levels.hpp"

#if defined(__aarch64__)
#define EC_SLEEF(name, ulps) \
  Sleef_cinz_##name##f4_##ulps##advsimdnofma, Sleef_cinz_##name##d2_##ulps##advsimdnofma
#elif EC_BYTES == 64
#define EC_SLEEF(name, ulps) \
  Sleef_cinz_##name##f16_##ulps##avx512fnofma, Sleef_cinz_##name##d8_##ulps##avx512fnofma
#elif EC_BYTES == 32
#define EC_SLEEF(name, ulps) Sleef_cinz_##name##f8_##ulps##avx, Sleef_cinz_##name##d4_##ulps##avx
#elif defined(__SSE4_1__)
#define EC_SLEEF(name, ulps) Sleef_cinz_##name##f4_##ulps##sse4, Sleef_cinz_##name##d2_##ulps##sse4
#else
#define EC_SLEEF(name, ulps) Sleef_cinz_##name##f4_##ulps##sse2, Sleef_cinz_##name##d2_##ulps##sse2
#endif

namespace ec::detail::graph {
namespace {

template <class T, class OfFloats, class OfDoubles, class... Vectors>
vector<T> either([[maybe_unused]] OfFloats narrow, [[maybe_unused]] OfDoubles wide,
                 Vectors... operands) {
  if constexpr (sizeof(T) == 4) {
    return narrow(operands...);
  } else {
    return wide(operands...);
  }
}

template <op Code, class T>
vector<T> approximated(vector<T> a, [[maybe_unused]] vector<T> b) {
  if constexpr (Code == op::pow) return either<T>(EC_SLEEF(pow, u10), a, b);
  if constexpr (Code == op::atan2) return either<T>(EC_SLEEF(atan2, u10), a, b);
  if constexpr (Code == op::exp) return either<T>(EC_SLEEF(exp, u10), a);
  if constexpr (Code == op::expm1) return either<T>(EC_SLEEF(expm1, u10), a);
  // Its closer one takes three times as long.
  if constexpr (Code == op::log) return either<T>(EC_SLEEF(log, u35), a);
  if constexpr (Code == op::log1p) {
    // SLEEF's overflows near the greatest numbers.
    const auto is_huge = a > T(0x1p100);
    const vector<T> made = either<T>(EC_SLEEF(log1p, u10), is_huge ? a * T(0x1p-32) : a);
    return is_huge ? made + T(22.18070977791825) : made;
  }
  if constexpr (Code == op::sin) return either<T>(EC_SLEEF(sin, u10), a);
  if constexpr (Code == op::cos) return either<T>(EC_SLEEF(cos, u10), a);
  if constexpr (Code == op::tan) return either<T>(EC_SLEEF(tan, u10), a);
  if constexpr (Code == op::tanh) return either<T>(EC_SLEEF(tanh, u10), a);
  if constexpr (Code == op::erf) return error_function<T>::erf(a);
  if constexpr (Code == op::erfc) return error_function<T>::erfc(a);
}

template <op Code, class T>
T exactly(T x) {
  constexpr bool is_float = sizeof x == 4;
#define EC_BUILT_IN(name)         \
  if constexpr (Code == op::name) \
    return is_float ? T(__builtin_##name##f(float(x))) : T(__builtin_##name(x));
  EC_DETAIL_EXACT_FUNCTIONS(EC_BUILT_IN)
}

template <op Code, class T, std::size_t Count>
[[gnu::flatten]] void apply(T* a, const T* b) noexcept {
  if constexpr (is_approximate(Code)) {
#pragma GCC unroll 2
    for (std::size_t i = 0; i < Count; i += level_bytes / sizeof(T)) {
      const auto first = load<vector<T>>(a + i);
      store(approximated<Code, T>(first, is_unary(Code) ? first : load<vector<T>>(b + i)), a + i);
    }
  } else {
    for (std::size_t i = 0; i < Count; ++i) a[i] = exactly<Code>(a[i]);
  }
}

template <class T>
[[gnu::always_inline]] inline void fuse_lanes(T* __restrict a, const T* b, const T* c) {
  for (std::size_t i = 0; i < maths_lanes; ++i)
    a[i] = sizeof(T) == 4 ? T(__builtin_fmaf(float(a[i]), float(b[i]), float(c[i])))
                          : T(__builtin_fma(a[i], b[i], c[i]));
}

template <class T>
void fuse(T* a, const T* b, const T* c) noexcept {
#if EC_BYTES == 32
  // It is no part of the level, though hardly a CPU lacks it.
  if (has_fma()) return [&]() __attribute__((target("fma"))) { fuse_lanes(a, b, c); }();
#endif
  fuse_lanes(a, b, c);
}

template <class T, std::size_t Count>
constexpr maths_table<T> table() {
  return []<std::size_t... At>(std::index_sequence<At...>) {
    return maths_table<T>{
        {apply<static_cast<op>(At + static_cast<std::size_t>(op::pow)), T, Count>...}, fuse<T>};
  }(std::make_index_sequence<maths_table<T>::count>());
}

#if EC_BYTES == 64
template <op Code>
[[gnu::flatten]] sixteen_floats by_value(sixteen_floats a,
                                         [[maybe_unused]] sixteen_floats b) noexcept {
  if constexpr (is_approximate(Code)) return approximated<Code, float>(a, b);
  return a;
}
#else
template <op Code>
constexpr register_function by_value = nullptr;
#endif

template <std::size_t... At>
constexpr maths_tables tables(std::index_sequence<At...> /*functions*/) {
  // The plain one serves single numbers, and takes only sixteen bytes.
  constexpr bool is_plain = cpu_level::EC_LEVEL == cpu_level::plain;
  return {table<float, is_plain ? 4 : maths_lanes>(),
          table<double, is_plain ? 2 : maths_lanes>(),
          {by_value<static_cast<op>(At + static_cast<std::size_t>(op::pow))>...}};
}

}  // namespace

constinit const maths_tables EC_JOIN(maths_, EC_LEVEL) =
    tables(std::make_index_sequence<maths_table<float>::count>());

}  // namespace ec::detail::graph
