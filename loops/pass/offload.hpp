#pragma once

#include "loops/pass/tiling.hpp"
#include "loops/site.hpp"

namespace ec::detail::loops {

inline constexpr const char* pass_name = "ec-loops";

/// Makes a bundle of each nest that it can, with clones for those targets. Returns whether the
/// module may have changed.
bool offload(Module& module, FunctionAnalysisManager& manager, ArrayRef<cpu_level> targets,
             tiler& tiling);

}  // namespace ec::detail::loops
