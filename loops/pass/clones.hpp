// A nest for wider vectors, with the same results.
#pragma once

#include "loops/pass/ir.hpp"
#include "loops/site.hpp"

namespace ec::detail::loops {

/// Whether the function's `fmuladd` rounds once.
bool fuses(const Function& of);

/// If it does not, spells out the two roundings, so that no clone or kernel fuses them.
void keep_unfused(Function& body);

/// About how many iterations of the loop an AVX2 clone takes at once.
std::uint32_t iterations_per_step(Loop& innermost);

/// One for each of `wanted` that gains over `body`, which becomes one of them. There is always one.
std::array<Function*, clone_levels.size()> make_clones(Function& body, ArrayRef<cpu_level> wanted);

/// After vectorising: gives a clone that has no use for its target its function's instruction set
/// back. Returns whether it did.
bool narrow_if_idle(Function& clone);

}  // namespace ec::detail::loops
