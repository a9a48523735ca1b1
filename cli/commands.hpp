// The commands that are in the tool alone. Each throws `fatal_error`. planning/ has those that a
// program can have too.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ec::cli {

struct generate_options {
  std::vector<std::string> inputs;
  /// Empty for standard output.
  std::string output;
  /// These four may be empty.
  std::string header;
  std::string details;
  std::string depfile;
  std::string stamp;
  /// A compile_commands.json, or its directory. Empty to search.
  std::string database;
  /// What followed `--`. If set, the database is not used.
  std::optional<std::vector<std::string>> flags;
  /// For files that no database lists. If empty, the usual one is assumed.
  std::string compiler;
  unsigned jobs = 1;
  bool extend = false;
  bool standalone = false;
  /// For that: triples, and a plan file or nothing.
  std::vector<std::string> targets;
  std::string plan;
  bool check = false;
  bool werror = false;
  bool json = false;
};

/// Read, link, rank and emit. Prints its diagnostics, and returns the exit status.
int generate(const generate_options& options);

/// Has clang read the file, with the plugin set to report. Returns the exit status.
int show_loops(const std::string& file, std::span<char* const> flags, bool json);

/// `libraries` are loaded first, for the resources and kinds that they declare.
void show_resources(const std::vector<std::string>& libraries, bool json);

/// Runs its initialisers, which register its bundles.
void load_library(const std::string& library);

}  // namespace ec::cli
