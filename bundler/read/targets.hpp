// The CPU features that a variant is compiled for, which it thereby requires.
#pragma once

#include <set>

#include "bundler/model.hpp"
#include "bundler/read/marked.hpp"

namespace ec::bundler {

/// A clause for each feature in the function's target attributes, less those that others imply.
std::vector<clause> target_clauses(const marked_function& marked, const place& where,
                                   const compile_flags& flags, diagnostics& found);

/// The `#pragma GCC target` in force at `where`, if any, from the text of its file. `active` has
/// the pragmas that clang reached and ignored.
std::optional<place> gcc_target_pragma(std::string_view text, const place& where,
                                       const std::set<place>& active);

}  // namespace ec::bundler
