// The instruction sets that bodies are compiled for.
//
// A user's lambda has no target attribute, so it could not inline Highway's operations. Packs are
// the compiler's generic vectors instead: they get their instructions only after `enter` has
// flattened the whole loop into itself. The few operations that g++ settles earlier are in here
// too.
#pragma once

#include <cstddef>
#include <ec/detail/cpu_levels.hpp>
#include <ec/detail/graph/operations.hpp>

// Fused multiply-adds would make the bits of a result depend on the variant. Clang fuses only
// within an expression, which a pack's operators never share.
#ifdef __clang__
#define EC_DETAIL_WHOLE_LOOP gnu::flatten, gnu::noinline
#else
#define EC_DETAIL_WHOLE_LOOP gnu::flatten, gnu::noinline, gnu::optimize("fp-contract=off")
#endif

namespace ec::detail::mapreduce {

using namespace graph;

template <cpu_level>
struct instructions;

template <>
struct instructions<cpu_level::plain> {
  template <class Loop>
  [[EC_DETAIL_WHOLE_LOOP]] static void enter(const Loop& loop) {
    loop();
  }
};

// Vectors go by reference, since how they are passed by value depends on the target.
#define EC_DETAIL_INSTRUCTIONS(name, registers, root_of_floats, root_of_doubles, signs)            \
  template <>                                                                                      \
  struct instructions<cpu_level::name> {                                                           \
    static constexpr std::size_t bytes = vector_bytes(cpu_level::name);                            \
                                                                                                   \
    template <class Loop>                                                                          \
    [[gnu::target(EC_DETAIL_TARGET_##name), EC_DETAIL_WHOLE_LOOP]] static void enter(              \
        const Loop& loop) {                                                                        \
      loop();                                                                                      \
    }                                                                                              \
    template <class Vector, class... Lanes>                                                        \
    [[gnu::target(EC_DETAIL_TARGET_##name)]] static void assemble(Vector& out, Lanes... lanes) {   \
      out = Vector{lanes...};                                                                      \
    }                                                                                              \
    template <class Vector, class Lane>                                                            \
    [[gnu::target(EC_DETAIL_TARGET_##name)]] static void spread(Vector& out, Lane value) {         \
      out = value - Vector{}; /* Adding zero would change -0.0. */                                 \
    }                                                                                              \
    template <op Code, class Vector, class Mask>                                                   \
    [[gnu::target(EC_DETAIL_TARGET_##name)]] static void compare(const Vector& a, const Vector& b, \
                                                                 Mask& out) {                      \
      if constexpr (Code == op::less) out = Mask(a < b);                                           \
      if constexpr (Code == op::less_equal) out = Mask(a <= b);                                    \
      if constexpr (Code == op::equal) out = Mask(a == b);                                         \
      if constexpr (Code == op::not_equal) out = Mask(a != b);                                     \
    }                                                                                              \
    template <class Mask, class Vector>                                                            \
    [[gnu::target(EC_DETAIL_TARGET_##name)]] static void blend(const Mask& mask, const Vector& a,  \
                                                               const Vector& b, Vector& out) {     \
      out = mask != 0 ? a : b;                                                                     \
    }                                                                                              \
    template <class Mask>                                                                          \
    [[gnu::target(EC_DETAIL_TARGET_##name)]] static unsigned bits_of(const Mask& mask) {           \
      using floats [[maybe_unused, gnu::vector_size(bytes)]] = float;                              \
      return static_cast<unsigned>(signs);                                                         \
    }                                                                                              \
    template <class Function, class Vector>                                                        \
    [[gnu::target(EC_DETAIL_TARGET_##name)]] static void call(Function function, const Vector& a,  \
                                                              const Vector& b, Vector& out) {      \
      out = function(a, b);                                                                        \
    }                                                                                              \
    template <class Vector> /* Only for AVX-512. */                                                \
    [[gnu::target(EC_DETAIL_TARGET_##name)]] static void fuse_into(const Vector& a,                \
                                                                   const Vector& b, Vector& sum) { \
      Vector made = sum;                                                                           \
      if constexpr (sizeof a[0] == 4)                                                              \
        asm("vfmadd231ps %2, %1, %0" : "+" registers(made) : registers(a), registers(b));          \
      if constexpr (sizeof a[0] == 8)                                                              \
        asm("vfmadd231pd %2, %1, %0" : "+" registers(made) : registers(a), registers(b));          \
      sum = made;                                                                                  \
    }                                                                                              \
    template <class Vector>                                                                        \
    [[gnu::target(EC_DETAIL_TARGET_##name)]] static void root(const Vector& a, Vector& out) {      \
      Vector made;                                                                                 \
      if constexpr (sizeof a[0] == 4) asm(root_of_floats : "=" registers(made) : registers(a));    \
      if constexpr (sizeof a[0] == 8) asm(root_of_doubles : "=" registers(made) : registers(a));   \
      out = made;                                                                                  \
    }                                                                                              \
  };

#if defined(__x86_64__)
EC_DETAIL_INSTRUCTIONS(sse4, "x", "sqrtps %1, %0", "sqrtpd %1, %0",
                       __builtin_ia32_movmskps(floats(mask)))
EC_DETAIL_INSTRUCTIONS(avx2, "x", "vsqrtps %1, %0", "vsqrtpd %1, %0",
                       __builtin_ia32_movmskps256(floats(mask)))
EC_DETAIL_INSTRUCTIONS(avx512, "v", "vsqrtps %1, %0", "vsqrtpd %1, %0",
                       __builtin_ia32_cvtd2mask512(mask))
#elif defined(__aarch64__)
EC_DETAIL_INSTRUCTIONS(neon, "w", "fsqrt %0.4s, %1.4s", "fsqrt %0.2d, %1.2d",
                       (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8))
#endif
#undef EC_DETAIL_INSTRUCTIONS
#undef EC_DETAIL_WHOLE_LOOP

}  // namespace ec::detail::mapreduce
