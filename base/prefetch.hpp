#pragma once

#include <cstdint>

namespace ec::detail {

/// Asks for so many cache lines, to be written. Any address will do.
inline void prefetch(const void* first, std::uintptr_t lines) {
  for (std::uintptr_t i = 0; i < lines; ++i) {
    const std::uintptr_t line = reinterpret_cast<std::uintptr_t>(first) + (64 * i);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(line), 1);
  }
}

}  // namespace ec::detail
