// A standalone file has a section for each architecture, under an `#if` of its own.
#pragma once

#include "base/cpu_table.hpp"
#include "bundler/model.hpp"

namespace ec::bundler {

/// With none, every CPU feature is false.
using section_family = std::optional<detail::architecture>;

struct section {
  section_family family;
  /// Ranked. Each has a last resort, and only such variants as can run there.
  std::vector<bundle> bundles;
};

bool has_feature(section_family family, std::string_view name);

/// Whether a formula holds there, if it does so for every CPU and call, or for none.
std::optional<bool> decided(const formula& whole, section_family family);

bool can_run(const variant& each, section_family family);

/// Reports what only the full runtime can do.
void check_standalone(const std::vector<bundle>& ranked, bool is_c, diagnostics& found);

/// Leaves out the variants of other architectures.
section section_of(section_family family, std::vector<bundle> ranked);

/// For every architecture that has no section: what all of these have, and needs no CPU feature.
/// Nothing if that leaves a bundle without a last resort.
std::optional<section> portable_section(const std::vector<section>& named);

}  // namespace ec::bundler
