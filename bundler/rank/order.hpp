// The static order of a bundle's variants.
#pragma once

#include "bundler/rank/logic.hpp"

namespace ec::bundler {

/// Indices into `of.variants`, which are sorted by name: higher EC_RANK first, and within a rank,
/// repeatedly the first among those with no more specific variant left. A is more specific than B
/// when A's requirements imply B's and not the reverse.
std::vector<std::size_t> static_order(const bundle& of, logic& solver);

}  // namespace ec::bundler
