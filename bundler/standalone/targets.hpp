// Reading the same files once for each architecture.
#pragma once

#include "bundler/read/inputs.hpp"
#include "bundler/standalone/section.hpp"

namespace ec::bundler {

struct reading {
  detail::architecture family;
  program read;
};

/// `triples` may be empty, for the compiler's own target. A source that is for one of them alone is
/// left out of the others. Throws `fatal_error` for a triple that has no use.
std::vector<reading> read_for_targets(const words& triples, const input_files& inputs,
                                      const compile_flags& wrapper, const reading_options& options,
                                      diagnostics& found);

}  // namespace ec::bundler
