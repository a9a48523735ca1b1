// Finding the functions that carry annotations.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "bundler/read/unit.hpp"

namespace ec::bundler {

struct annotation {
  /// Such as "EC_REQUIRES".
  std::string macro;
  /// Its arguments, with macros expanded.
  std::string text;
  position at;
  /// The source from `at` to the end of the macro's use.
  std::string_view source;
  /// The declaration that it stands on.
  cursor declaration;
  cursor attribute;

  /// Where the token at `offset` in `text` was written. If a macro supplied it, the annotation.
  [[nodiscard]] place locate(std::size_t offset) const;
};

struct marked_function {
  /// Every declaration of it that was seen, in order.
  std::vector<cursor> declarations;
  std::vector<annotation> annotations;

  /// The first annotation of this kind, or null.
  [[nodiscard]] const annotation* find(std::string_view macro) const;
};

/// Looks through all but the system headers that are not `given`. Reports annotations on anything
/// other than a function.
std::vector<marked_function> find_marked(unit& parsed, const std::set<std::string>& given,
                                         diagnostics& found);

}  // namespace ec::bundler
