// How long before a loop its decision can be taken.
#pragma once

#include "loops/pass/ir.hpp"

namespace ec::detail::loops {

/// The first instruction on every way to the loop before which `value` can be computed.
Instruction* earliest_point(const SCEV* value, const Loop& loop, analyses& known);

struct slack {
  unsigned instructions = 0;
  unsigned blocks = 0;

  auto operator<=>(const slack&) const = default;
};

/// Along the shortest way.
slack slack_between(const Instruction& point, const Loop& loop);

}  // namespace ec::detail::loops
