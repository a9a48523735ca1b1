// A compiler's command line, read as g++ and clang read it.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "base/process.hpp"
#include "bundler/diagnostics.hpp"

namespace ec::bundler {

using detail::memory_file;
using detail::process_result;
using detail::words;

struct compile_flags {
  /// What relative paths start from.
  fs::path directory;
  /// Empty if there is none that can be asked what it sees.
  std::string compiler;
  /// Nothing has said that this compiler will be used.
  bool is_assumed = false;
  bool is_c = false;
  /// Those that bear on parsing, each in one spelling. An option's value is a word of its own.
  words flags;
  /// Those that only the compiler gets. None of them makes it write a file.
  words others;

  /// Both those that were read, and those that do not exist yet.
  std::set<fs::path> response_files;

  /// `flags`, less the options, with their values, for which `wanted` is false.
  [[nodiscard]] words only(bool (*wanted)(std::string_view option)) const;

  /// For the compiler's -x.
  [[nodiscard]] const char* language() const { return is_c ? "c" : "c++"; }

  friend bool operator==(const compile_flags& a, const compile_flags& b) {
    return a.directory == b.directory && a.compiler == b.compiler && a.is_c == b.is_c &&
           a.flags == b.flags && a.others == b.others;
  }
};

/// For a file of that language: without what only the other has, and if the compiler is a guess,
/// with the usual one.
compile_flags in_language(compile_flags flags, bool is_c);

/// Splits as a POSIX shell does, without expanding anything.
words split_command(std::string_view command);

/// `command` starts with the compiler, after any launcher, and compiles `source`. With no
/// compiler's name, the usual one is assumed. Throws `fatal_error`.
compile_flags read_command(const fs::path& directory, std::span<const std::string> command,
                           const fs::path& source = {});

}  // namespace ec::bundler
