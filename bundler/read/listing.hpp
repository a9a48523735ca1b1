// What the real compiler sees of some files: the declarations at namespace scope in its
// preprocessor's output, and annotated members, each with its annotations and the targets that it
// is compiled for.
//
// libclang takes other branches of `#if __GNUC__ >= 9`, and passes over `#pragma GCC target`. This
// is no parser, but it need not be one: libclang says where each function is, and this what is true
// there.
#pragma once

#include <optional>
#include <set>

#include "bundler/read/flags.hpp"

namespace ec::bundler {

struct listed_annotation {
  place where;
  std::string macro;
  std::string text;
};

struct listed_declaration {
  std::string file;
  /// From its first token to the ';' or '{' that ends its head, and to the end of any body.
  unsigned first_line = 0;
  unsigned last_line = 0;
  unsigned end_line = 0;
  /// The namespaces that it is written in: "a::b::".
  std::string scope;
  /// The words outside parentheses, or just before one. A function's name is among them.
  std::set<std::string> names;
  std::vector<listed_annotation> annotations;
  /// The strings of its target attributes, and of the pragmas that it is under.
  words targets;
  /// It is under a pragma of another file, and so may have other targets elsewhere.
  bool inherits_target = false;
};

struct listing {
  /// Those that are in a given file, or have annotations or targets.
  std::vector<listed_declaration> declarations;
  /// A `#pragma GCC target` that may reach inline functions of other files, or initialisers.
  std::optional<place> far_reaching_pragma;
};

/// Has the compiler preprocess `files` together. Throws `fatal_error` with its complaint if it
/// cannot.
listing list_declarations(std::span<const std::string> files, const compile_flags& flags,
                          const std::set<std::string>& given);

}  // namespace ec::bundler
