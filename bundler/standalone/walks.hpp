// Templates, members and inline bundles in a standalone file or header.
#pragma once

#include "bundler/standalone/dispatcher.hpp"

namespace ec::bundler {

/// What those need, after `standalone_support`.
extern const std::string_view walk_support;

void write_walk(const bundle& of, dispatcher_context& context, writer& out);

/// `text`, with `stem` added to each name that `support` defines, so that the headers of several
/// libraries can be included together.
std::string with_own_names(std::string_view text, std::string_view support,
                           const std::string& stem);

}  // namespace ec::bundler
