// Reading all the files of a run, each under its own flags.
#pragma once

#include <map>

#include "bundler/read/read.hpp"

namespace ec::bundler {

/// By real path.
using input_files = std::map<std::string, compile_flags>;

/// Each source is parsed once, several at a time. A header is parsed by itself only if no source
/// includes it under the same flags. `wrapper` has the flags of the generated file.
program read_inputs(const input_files& inputs, const compile_flags& wrapper,
                    const reading_options& options, diagnostics& found);

}  // namespace ec::bundler
