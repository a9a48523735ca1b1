#pragma once

#include <cstdint>

namespace ec::lib::detail {

/// A step of Knuth's linear congruence: cheap, and scattered enough in its high bits.
constexpr std::uint64_t next_state(std::uint64_t state) {
  return (state * 6364136223846793005U) + 1442695040888963407U;
}

}  // namespace ec::lib::detail
