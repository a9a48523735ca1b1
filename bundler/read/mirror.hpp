// Copies of what only a source file defines, for the generated file. They go in namespaces that
// have the names of the real ones, within one of the generated file's own.
#pragma once

#include "bundler/read/headers.hpp"

namespace ec::bundler {

struct cannot_copy {
  cursor culprit;
};

/// Adds to `includes` what the copies need. Each way of copying throws `cannot_copy`.
class mirror {
 public:
  mirror(unit& parsed, header_map& headers, std::set<include>& includes)
      : parsed_(parsed), headers_(headers), includes_(includes) {}

  /// Makes a type mean the same in the generated file.
  void copy_type(CXType type);

  /// With the functions, types, constants and macros that it takes from its file. A variable that
  /// can change has no copy. `macros` are as `macro_differences` gives them.
  void copy_function(const cursor& defined, std::string macros);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void copy(const cursor& declared);
  [[nodiscard]] bool is_obstacle(const cursor& node) const;
  void follow(const cursor& node, const cursor& named, std::string_view source,
              std::set<std::string>& usings);

  unit& parsed_;
  header_map& headers_;
  std::set<include>& includes_;
  /// Null while only types are copied.
  cursor function_;
  std::string macros_;
  std::set<std::string> copied_;
  std::set<const char*> texts_;
  std::string text_;
};

}  // namespace ec::bundler
