// From a compiler's command line to the flags that make libclang see the same program.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bundler/diagnostics.hpp"

namespace ec::bundler {

struct compile_flags {
  /// What relative paths start from.
  fs::path directory;
  /// Only those that bear on parsing.
  std::vector<std::string> flags;
  /// The compiler that they were meant for; empty if unknown.
  std::string compiler;

  friend bool operator==(const compile_flags&, const compile_flags&) = default;
};

/// Splits as a POSIX shell does, without expanding anything.
std::vector<std::string> split_command(std::string_view command);

/// Reads response files, and keeps what bears on parsing.
compile_flags parsing_flags(const fs::path& directory, std::span<const std::string> arguments,
                            std::string compiler = {});

}  // namespace ec::bundler
