// The functions of <cmath>, sixteen numbers at a time. Every level gives the same bits.
#pragma once

#include <cstddef>
#include <ec/detail/cpu_levels.hpp>
#include <ec/detail/graph/operations.hpp>

namespace ec::detail::graph {

inline constexpr std::size_t maths_lanes = 16;

/// Each replaces `a` by its results. One that takes fewer operands ignores the others.
template <class T>
struct maths_table {
  using function = void (*)(T* a, const T* b) noexcept;

  static constexpr std::size_t count =
      static_cast<std::size_t>(op::negate) - static_cast<std::size_t>(op::pow);

  /// By `op`, from `pow` on.
  function functions[count];
  void (*fuse)(T* a, const T* b, const T* c) noexcept;

  [[nodiscard, gnu::always_inline]] constexpr function operator[](op code) const {
    return functions[static_cast<std::size_t>(code) - static_cast<std::size_t>(op::pow)];
  }
};

// NOLINTNEXTLINE(modernize-use-using)
typedef float sixteen_floats __attribute__((vector_size(64)));
using register_function = sixteen_floats (*)(sixteen_floats, sixteen_floats) noexcept;

struct maths_tables {
  maths_table<float> floats;
  maths_table<double> doubles;
  /// Where sixteen floats fit one register, the approximate functions again, by value.
  register_function in_a_register[maths_table<float>::count];

  template <class T>
  [[nodiscard]] const maths_table<T>& of() const {
    if constexpr (sizeof(T) == 4) {
      return floats;
    } else {
      return doubles;
    }
  }
};

/// By `cpu_level`. Null for those of other architectures. That of `plain` takes only 16 bytes.
EC_API extern const maths_tables* const vector_maths[];

template <class T>
const maths_table<T>& maths_at(cpu_level level) {
  return vector_maths[static_cast<std::size_t>(level)]->of<T>();
}

}  // namespace ec::detail::graph
