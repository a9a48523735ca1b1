// `ecbundle list`: the bundles of a shared library, as this machine would rank them.
#pragma once

#include <string>

namespace ec::bundler {

/// Loads the library, which runs its initialisers. Throws `fatal_error`.
void list(const std::string& library, bool json);

}  // namespace ec::bundler
