// What libclang needs beyond the user's flags, and what it makes of them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "bundler/read/flags.hpp"

namespace ec::bundler {

/// The whole command line for parsing `file`.
std::vector<std::string> clang_arguments(const compile_flags& flags, const fs::path& file);

/// Without the flags that stop clang from starting at all, such as a -march that it lacks.
/// It merely complains of other unknown flags.
compile_flags without_rejected(compile_flags flags);

/// The CPU features that code compiled with `flags` may use anywhere. Empty if clang rejects them.
std::set<std::string> features_enabled_by(const compile_flags& flags);

}  // namespace ec::bundler
