// Where the tool's own files are, whether it is installed or in its build directory.
#pragma once

#include <filesystem>

namespace ec::bundler {

/// Has ec/bundle.hpp.
std::filesystem::path own_headers();

/// A part that the tool loads only when asked, and that is built in `directory`. It need not exist.
std::filesystem::path tool_module(const std::string& directory, const std::string& file);

}  // namespace ec::bundler
