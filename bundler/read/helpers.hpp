// Working out how the generated file can call an adapter or a check.
#pragma once

#include "bundler/model.hpp"
#include "bundler/read/headers.hpp"
#include "bundler/read/marked.hpp"

namespace ec::bundler {

/// The types in a signature, at any depth, for `ec::detail::has_unbindable_fields`.
std::set<std::string> unbindable_types(unit& parsed, CXType type);

/// Fills in all that `into.declared` does not say. One that cannot be called draws only a note:
/// the bundle still works, and `ecbundle verify` reports it.
void read_helper(unit& parsed, header_map& headers, const marked_function& marked, helper& into,
                 diagnostics& found);

}  // namespace ec::bundler
