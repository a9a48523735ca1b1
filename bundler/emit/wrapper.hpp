// The body of a bundle, in one of two forms that choose alike.
//
// In general it is a chain of `if`s, each ending in a tail call. But a call's cost is mostly its
// taken branches, and a chain takes up to two more than a plain call does. So where the input
// clauses are few and harmless to evaluate out of turn, they are all evaluated, without branching,
// and their outcomes index a table that the runtime fills: one jump, whichever variant wins.
//
// If the metric and any key are as harmless, they pick a row of that table, so a plan costs no
// further jump. Otherwise the metric is not evaluated until there is a plan, which then closes
// every variant, so that calls fall through to a function that follows it.
#pragma once

#include "bundler/emit/layout.hpp"

namespace ec::bundler {

/// Ends the bundle's own scope with the state that `publish` sets, and then defines the bundle.
void write_wrapper(const bundle_layout& layout, bool has_header, writer& out);

}  // namespace ec::bundler
