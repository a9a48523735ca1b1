// A clone that runs several iterations of an outer loop in step, one in each lane. Each does its
// own operations in its own order, so the bits are the original's if they are independent.
#pragma once

#include "loops/pass/outline.hpp"

namespace ec::detail::loops {

/// For ranges of the chosen loop that are a multiple of `width`, compiled as `like` is.
Function* copy_in_lanes(const outlined& made, unsigned width, const Function& like,
                        FunctionAnalysisManager& manager);

}  // namespace ec::detail::loops
