// The lines and fingerprints of a bundle's functions: all that an edit to a body changes.
#pragma once

#include "bundler/emit/layout.hpp"

namespace ec::bundler {

/// Writes `sources` in the bundle's own scope. With a file of details, they are defined there.
void write_sources(const bundle_layout& layout, writer& out);

/// With a file of details, declares what that defines. It goes in the global namespace.
void declare_sources(const bundle_layout& layout, writer& out);

/// An element of `sources`.
std::string source_of(const function& declared, const bundle_layout& layout);

/// The whole file of details.
std::string details_file(std::span<const bundle_layout> layouts, const file_names& names);

}  // namespace ec::bundler
