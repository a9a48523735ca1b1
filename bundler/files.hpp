#pragma once

#include <string>
#include <string_view>

#include "bundler/diagnostics.hpp"

namespace ec::bundler {

/// By its extension. Anything else counts as a header.
bool is_source_file(const fs::path& file);
bool is_c_file(const fs::path& file);

/// Throws `file_error`.
std::string read_input(const fs::path& file);

/// clang skips a byte order mark in a source or a response file, and so must we where we read them.
std::string_view without_byte_order_mark(std::string_view text);

/// Leaves the file alone if it holds `contents` already, and otherwise replaces it in one step.
/// Throws `file_error`, with the old contents intact.
void update_file(const fs::path& file, std::string_view contents);

}  // namespace ec::bundler
