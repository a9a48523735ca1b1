// Whether a nest gains from running several iterations of an outer loop in step, one in each lane.
#pragma once

#include "loops/pass/ir.hpp"

namespace ec::detail::loops {

struct nest_analysis;

struct lane_choice {
  /// Among the divisible loops.
  std::uint32_t level;
  /// How many iterations go at once: for most of a range, and then for what is left. The second may
  /// be 0.
  std::array<std::uint32_t, 2> widths;
  /// The accesses that go from one element to the next, with that loop.
  SmallPtrSet<const Instruction*, 8> contiguous;
};

/// For a nest whose innermost loop cannot be vectorised well, as a sum of reals in order cannot.
std::optional<lane_choice> choose_lanes(const nest_analysis& nest, analyses& known);

/// Those that may differ from one iteration to the next of the loop with this header.
SmallPtrSet<Instruction*, 32> varying_in(BasicBlock& header);

}  // namespace ec::detail::loops
