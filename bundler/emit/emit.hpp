// The last stage: the generated file and its depfile, as text.
#pragma once

#include "bundler/model.hpp"

namespace ec::bundler {

/// `directory` is where the file will be; it includes the user's headers by relative paths.
std::string emit_wrappers(const std::vector<bundle>& ranked, const fs::path& directory,
                          const file_names& names);

/// In Make's syntax, which Ninja reads too.
std::string emit_depfile(const std::string& target, const std::set<std::string>& dependencies,
                         const file_names& names);

}  // namespace ec::bundler
