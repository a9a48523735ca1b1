// The records that describe a bundle to the runtime: see <ec/detail/records.hpp>.
#pragma once

#include "bundler/emit/layout.hpp"

namespace ec::bundler {

/// Defines an array of strings if there are any, and returns an initialiser for a span of them.
std::string write_strings(const std::string& name, const std::vector<std::string>& strings,
                          const bundle_layout& layout, writer& out);

/// Writes `calls`, `invoke_N` and `record`, into the bundle's own scope.
void write_tables(const bundle_layout& layout, writer& out);

/// Writes a constant, with `name` in place of the first '@', unless an equal one has been written.
/// Returns what refers to it.
std::string write_shared(std::string definition, const std::string& name,
                         const bundle_layout& layout, writer& out);

}  // namespace ec::bundler
