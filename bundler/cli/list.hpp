// `ecbundle list`: the bundles of a shared library, as this machine would rank them.
#pragma once

#include <string>

namespace ec::bundler {

/// Runs its initialisers. Throws `fatal_error`.
void load_library(const std::string& library);

void list(const std::string& library, bool json);

}  // namespace ec::bundler
