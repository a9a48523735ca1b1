// The last stage: the generated file and its depfile, as text.
#pragma once

#include "bundler/model.hpp"

namespace ec::bundler {

struct wrapper_files {
  std::string wrappers;
  /// Empty unless they are asked for. See sources.hpp and header.hpp.
  std::string details;
  std::string header;
};

/// `directory` is where the wrappers will be; they include the user's headers by relative paths.
/// `header` is a real path, or empty.
wrapper_files emit_wrappers(const std::vector<bundle>& ranked, const fs::path& directory,
                            const file_names& names, bool with_details, const std::string& header);

std::string include_line(const include& header, const fs::path& directory);

/// In Make's syntax, which Ninja reads too.
std::string emit_depfile(const std::string& target, const std::set<std::string>& dependencies,
                         const file_names& names);

}  // namespace ec::bundler
