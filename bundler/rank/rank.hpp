// The third stage: putting each bundle's variants in order, and checking what they cover.
#pragma once

#include "bundler/model.hpp"

namespace ec::bundler {

void rank(std::vector<bundle>& bundles, unsigned jobs, diagnostics& found);

}  // namespace ec::bundler
