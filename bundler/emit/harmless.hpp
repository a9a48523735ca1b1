#pragma once

#include "bundler/formula.hpp"

namespace ec::bundler {

/// Whether evaluating this is cheap, and can neither trap nor be undefined, for any arguments.
/// A metric may overflow, since any row of a table will do.
bool is_harmless(const formula& part, bool is_metric = false);

}  // namespace ec::bundler
