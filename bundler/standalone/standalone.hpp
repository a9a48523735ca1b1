// A file that dispatches with no library or header of ours. See docs/standalone.md.
#pragma once

#include "bundler/standalone/built_in_plan.hpp"

namespace ec::bundler {

/// `directory` is where the file will be. `plan` may be empty.
std::string emit_standalone(const std::vector<section>& named,
                            const detail::planning::plan_contents& plan, bool is_c,
                            const fs::path& directory, diagnostics& found);

}  // namespace ec::bundler
