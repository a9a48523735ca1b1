// For sources that are compiled once for each level, with its flags and with EC_LEVEL as its name.
// Whatever they call must be theirs alone, or the linker might share a wide copy with other code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ec/detail/cpu_levels.hpp>
#include <utility>

#define EC_JOINED(a, b) a##b
#define EC_JOIN(a, b) EC_JOINED(a, b)

namespace ec::detail {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

inline constexpr std::size_t level_bytes = vector_bytes(cpu_level::EC_LEVEL);

template <class T, std::size_t Lanes = level_bytes / sizeof(T)>
struct lanes_of {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias in a template.
  typedef T type __attribute__((vector_size(Lanes * sizeof(T))));
};

template <class T, std::size_t Lanes = level_bytes / sizeof(T)>
using vector = typename lanes_of<T, Lanes>::type;

template <class Vector>
Vector load(const void* from) {
  Vector made;
  __builtin_memcpy(&made, from, sizeof made);
  return made;
}

template <class Vector>
void store(const Vector& value, void* to) {
  __builtin_memcpy(to, &value, sizeof value);
}

}  // namespace
}  // namespace ec::detail
