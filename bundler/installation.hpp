// Where the tool's own files are, whether it is installed or in its build directory.
#pragma once

#include <filesystem>

namespace ec::bundler {

/// Has ec/bundle.hpp.
std::filesystem::path own_headers();

/// The module that makes a built-in kind of device known. It need not exist.
std::filesystem::path probe_module(const std::string& kind);

}  // namespace ec::bundler
