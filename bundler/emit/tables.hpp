// The records that describe a bundle to the runtime: see <ec/detail/records.hpp>.
#pragma once

#include "bundler/emit/layout.hpp"

namespace ec::bundler {

/// Writes `calls`, `invoke_N` and `record`, into the bundle's own scope.
void write_tables(const bundle_layout& layout, writer& out);

}  // namespace ec::bundler
