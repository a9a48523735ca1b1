// The first stage: from files to the model.
#pragma once

#include <set>
#include <span>

#include "bundler/model.hpp"
#include "bundler/read/flags.hpp"

namespace ec::bundler {

struct reading_options {
  unsigned jobs = 1;
  /// The real path of the generated header, or empty.
  std::string header{};
  bool is_standalone = false;
  bool is_extending = false;
};

/// What every parse of a run has in common.
struct run_context {
  /// The flags of the generated file.
  compile_flags wrapper;
  /// The inputs that are not headers.
  words sources;
  reading_options options;
};

/// Parses `files` as one translation unit: a source, or some headers. `given` has the real path of
/// every input for which this parse speaks. Safe to call from several threads.
program read_unit(std::span<const std::string> files, const compile_flags& flags,
                  const std::set<std::string>& given, const run_context& run, diagnostics& found);

}  // namespace ec::bundler
