// Where `generate` puts what it has made, or with --check, whether that is there already.
#pragma once

#include <set>

#include "bundler/diagnostics.hpp"
#include "cli/commands.hpp"

namespace ec::cli {

struct generated_files {
  std::string output;
  std::string details{};
  std::set<std::string> dependencies{};
};

/// The directory from which the output's #include lines start.
bundler::fs::path output_directory(const generate_options& options);

/// Throws `fatal_error`.
void write_files(const generate_options& options, const generated_files& made,
                 const bundler::file_names& names);

/// Reports each file that is not what would be written.
void check_files(const generate_options& options, const generated_files& made,
                 bundler::file_names& names, bundler::diagnostics& found);

}  // namespace ec::cli
