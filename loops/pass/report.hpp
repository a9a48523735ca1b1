// What `ecbundle loops` prints, and the instrumented mode. Both need debug information.
#pragma once

#include "loops/pass/ir.hpp"

namespace ec::detail::loops {

/// Of the loops in the main file, on standard output.
void report(Module& module, FunctionAnalysisManager& manager, bool as_json);

/// Counts the entries and iterations of each loop that is not in a system header.
void add_counters(Module& module, FunctionAnalysisManager& manager);

}  // namespace ec::detail::loops
