// EC_TARGETS. A clone is a function with a target attribute, into which the body and all that it
// calls are flattened; the lowerings of a description are compiled in the same way.
#pragma once

#include "bundler/model.hpp"
#include "bundler/read/headers.hpp"
#include "bundler/read/marked.hpp"

namespace ec::bundler {

/// A copy of `plain` whose name ends in ".suffix", and that needs these features as well.
variant derived_variant(variant plain, std::string_view suffix, const words& features);

/// One for each level that the architecture has. `macros` is for a copy of the body.
std::vector<variant> clones_of(const variant& plain, const marked_function& marked, unit& parsed,
                               header_map& headers, const std::string& macros, diagnostics& found);

}  // namespace ec::bundler
