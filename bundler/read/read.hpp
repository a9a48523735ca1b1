// The first stage: from files to the model.
#pragma once

#include <set>
#include <span>

#include "bundler/model.hpp"
#include "bundler/read/flags.hpp"

namespace ec::bundler {

/// Parses `files` as one translation unit: a source, or some headers. `given` has the real path of
/// every input of the run. Safe to call from several threads.
program read_unit(std::span<const std::string> files, const compile_flags& flags,
                  const std::set<std::string>& given, diagnostics& found);

}  // namespace ec::bundler
