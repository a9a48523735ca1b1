// Where `generate` puts what it has made, or with --check, whether that is there already.
#pragma once

#include <ec/detail/api.hpp>
#include <set>

#include "bundler/diagnostics.hpp"
#include "cli/commands.hpp"

namespace ec::cli {

struct generated_files {
  std::string output;
  std::string details{};
  std::string header{};
  /// The header alone will do.
  bool is_header_only = false;
  std::set<std::string> dependencies{};
};

/// The directory from which the output's #include lines start.
bundler::fs::path output_directory(const generate_options& options);

/// The real path of the generated header, or empty.
std::string header_path(const generate_options& options);

/// While the inputs are read, stands in for a header that they may include, and that has not been
/// written yet.
class header_placeholder : detail::immovable {
 public:
  header_placeholder(const generate_options& options, const std::vector<std::string>& inputs);
  ~header_placeholder();

 private:
  std::string made_;
};

/// Throws `fatal_error`.
void write_files(const generate_options& options, generated_files made,
                 const bundler::file_names& names);

/// Reports each file that is not what would be written.
void check_files(const generate_options& options, const generated_files& made,
                 bundler::file_names& names, bundler::diagnostics& found);

}  // namespace ec::cli
