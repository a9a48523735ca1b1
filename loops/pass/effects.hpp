#pragma once

#include "loops/pass/ir.hpp"

namespace ec::detail::loops {

/// It says something to the optimiser, and does nothing.
bool is_annotation(const Instruction& one);

/// The first thing in the loop that does more than compute, and read or write plain memory.
std::optional<obstacle> side_effect_in(const Loop& loop, const TargetLibraryInfo& library);

}  // namespace ec::detail::loops
