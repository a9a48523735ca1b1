// From an annotated function to a bundle, a variant or a helper, as far as that takes no probe.
#pragma once

#include "bundler/read/headers.hpp"
#include "bundler/read/marked.hpp"
#include "bundler/read/read.hpp"

namespace ec::bundler {

/// Reports one that these options give no way to define.
bundle bundle_from(const marked_function& marked, function declared, bool given,
                   const reading_options& options, diagnostics& found);

/// These report what C cannot have.
std::optional<variant> variant_from(const marked_function& marked, function declared,
                                    diagnostics& found);
std::optional<helper> helper_from(const marked_function& marked, function declared,
                                  diagnostics& found);

/// A bundle in a source file is declared anew in the generated one, which needs its types. So may
/// an instance, whose arguments can come from any header.
void include_types(unit& parsed, const cursor& declared, header_map& headers, bundle& read,
                   diagnostics& found);

/// The header that has the body of a variant that needs one.
include home_of(unit& parsed, const marked_function& marked, const variant& read);

}  // namespace ec::bundler
