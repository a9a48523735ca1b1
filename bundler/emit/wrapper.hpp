// The body of a bundle, in one of two forms that choose alike.
//
// In general it is a chain of `if`s, each ending in a tail call. But a call's cost is mostly its
// taken branches, and a chain takes up to two more than a plain call does. So where the input
// clauses are few and harmless to evaluate out of turn, they are all evaluated, without branching,
// and their outcomes index a table that the runtime fills: one jump, whichever variant wins.
#pragma once

#include "bundler/emit/layout.hpp"

namespace ec::bundler {

/// The state that the runtime sets through `publish`, for the bundle's own scope.
void write_switch(const bundle_layout& layout, writer& out);

void write_wrapper(const bundle_layout& layout, writer& out);

}  // namespace ec::bundler
