// The values that one iteration hands to the next, and how a range can start without them.
#pragma once

#include <variant>

#include "loops/pass/reductions.hpp"

namespace ec::detail::loops {

struct induction {
  PHINode* phi;
  const SCEV* step;
};

/// What the optimiser has made of `a[i - 1]`, when the last iteration has just loaded it.
struct reload {
  PHINode* phi;
  /// The load is of `first + i * step`, and the phi has it from so many iterations ago.
  LoadInst* load;
  const SCEV* first;
  std::int64_t step;
  /// The phi that has it from one iteration fewer, if any; and the conversion after the load.
  PHINode* source;
  CastInst* conversion;
};

struct carried_values {
  SmallVector<induction> inductions;
  SmallVector<reduction> reductions;
  SmallVector<reload> reloads;
};

/// Whether the value can be computed before `root` is entered.
bool is_known_before(const Loop& root, const SCEV* value, ScalarEvolution& evolution);

/// Of a loop within `root`, or of `root` itself, which alone may have reductions and reloads.
std::variant<carried_values, obstacle> carried_by(const Loop& loop, const Loop& root,
                                                  ScalarEvolution& evolution);

}  // namespace ec::detail::loops
