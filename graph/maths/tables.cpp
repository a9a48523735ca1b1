#include <array>
#include <ec/cpu.hpp>

#include "graph/maths/levels.hpp"

namespace ec::detail::graph {
namespace {

template <class T>
T by_one_vector(op code, T a, T b) {
  std::array<T, 16 / sizeof(T)> left{};
  auto right = left;
  left.fill(a);
  right.fill(b);
  maths_plain.of<T>()[code](left.data(), right.data());
  return left[0];
}

}  // namespace

#ifdef __x86_64__
const maths_tables* const vector_maths[] = {&maths_plain, &maths_sse4, &maths_avx2, &maths_avx512,
                                            nullptr};
#else
const maths_tables* const vector_maths[] = {&maths_plain, nullptr, nullptr, nullptr, &maths_neon};
#endif

bool has_fma() { return static_cast<bool>(cpu.fma); }

float approximate(op code, float a, float b) noexcept { return by_one_vector(code, a, b); }
double approximate(op code, double a, double b) noexcept { return by_one_vector(code, a, b); }

}  // namespace ec::detail::graph
