// A file that dispatches with no library or header of ours. See docs/standalone.md.
#pragma once

#include "bundler/standalone/built_in_plan.hpp"

namespace ec::bundler {

struct standalone_files {
  std::string source;
  std::string header;
};

/// `directory` is where the source will be. `plan` may be empty, and so may `header`, a real path.
standalone_files emit_standalone(const std::vector<section>& named,
                                 const detail::planning::plan_contents& plan, bool is_c,
                                 const fs::path& directory, const std::string& header,
                                 diagnostics& found);

}  // namespace ec::bundler
