// Parsing a file once, and asking clang follow-up questions within that same parse.
//
// An annotation holds its clauses as text. To learn their types and meaning, clang must compile
// them with the variant's parameters in scope, and which variants there are is known only after
// parsing. A second parse would double the time, and a precompiled preamble adds 60%. So the file
// is parsed through libclang's indexer, which calls back while it runs, as this main file:
//
//   #include "user.cpp"
//   int ec_round;          <- the callback reads the AST so far, and writes C++ to a memory file
//   #include "that file"   <- which the preprocessor has not looked at yet
//
// The indexer also skips function bodies in system headers, and checks those of the user.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "bundler/diagnostics.hpp"
#include "bundler/read/cursor.hpp"
#include "bundler/read/flags.hpp"

namespace ec::bundler {

struct position {
  place where;
  unsigned offset = 0;
  CXFile file = nullptr;
};

/// A translation unit, while it is being parsed or after.
class unit {
 public:
  /// Looks at the declarations so far, and returns C++ to be compiled next.
  using round = std::function<std::string(unit&)>;

  /// Throws `fatal_error` if clang gives up altogether.
  unit(std::span<const std::string> files, const compile_flags& flags,
       std::span<const round> rounds);

  [[nodiscard]] CXTranslationUnit raw() const { return unit_; }
  [[nodiscard]] cursor root() const { return clang_getTranslationUnitCursor(unit_); }

  /// Where the user would look: at the use of a macro, not in its definition. The file is empty
  /// for a location in the main file or in a round's code.
  position locate(CXSourceLocation location);
  /// The real path; empty as above.
  const std::string& path_of(CXFile file);
  [[nodiscard]] std::string_view contents(CXFile file) const;
  /// Whether this is the code that round `index` returned.
  [[nodiscard]] bool is_round(CXFile file, std::size_t index) const;

  const bool is_c;

 private:
  bool parse(const std::vector<std::string>& arguments, std::span<const round> rounds);

  fs::path directory_;
  memory_file main_file_;
  std::deque<memory_file> round_files_;
  std::unique_ptr<void, void (*)(CXIndex)> index_{clang_createIndex(0, 0), clang_disposeIndex};
  std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> finished_{
      nullptr, clang_disposeTranslationUnit};
  CXTranslationUnit unit_ = nullptr;
  std::map<CXFile, std::string> paths_;
};

}  // namespace ec::bundler
