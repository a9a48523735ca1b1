// The second stage: joining each variant to its bundle, across files.
#pragma once

#include "bundler/model.hpp"

namespace ec::bundler {

/// The bundles that this run defines, sorted by id, each with its variants sorted by name.
std::vector<bundle> link(program read, diagnostics& found);

}  // namespace ec::bundler
