// A function's loops as they were written. The optimiser would unroll, delete or duplicate some, so
// the report and the counters start from clang's own output, and do only what analysis needs.
#pragma once

#include "loops/pass/ir.hpp"

namespace ec::detail::loops {

/// Values that a member function without arguments gave, such as "v.size()".
using accessor_names = SmallVector<std::pair<WeakTrackingVH, std::string>>;

struct source_loop {
  Loop* loop;
  const DILocation* place;
  /// Null if it is not computable.
  const SCEV* trip_count;

  /// "CT", "RT" or "NC".
  [[nodiscard]] const char* kind() const;
};

/// Promotes variables, inlines calls, and hoists what is invariant. Unless `inlines_loops`, a
/// function with loops stays a call, so that each loop is in one place.
accessor_names canonicalise(Function& function, FunctionAnalysisManager& manager,
                            bool inlines_loops);

/// Of a function that has been canonicalised; outer before inner, and without those that were
/// inlined.
SmallVector<source_loop> source_loops_in(analyses& known);

/// The block that runs once in each iteration that passes the loop's test.
BasicBlock* body_of(const Loop& loop, const DominatorTree& dominators);

/// Makes the loops as `analyse` wants them, and keeps the `Loop` objects. The function is then fit
/// only to be analysed.
void prepare_for_analysis(Function& function, FunctionAnalysisManager& manager);

}  // namespace ec::detail::loops
