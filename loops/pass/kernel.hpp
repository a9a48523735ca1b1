#pragma once

#include "loops/pass/outline.hpp"

namespace ec::detail::loops {

/// Gives `about` an OpenCL kernel for the nest, unless it has more than plain arithmetic, or its
/// bits are up to the host's code generator. The kernel computes with the host's addresses, and
/// translates them only to load and store.
void add_kernel(description& about, const outlined& nest);

}  // namespace ec::detail::loops
