#include "bundler/files.hpp"

#include <algorithm>
#include <array>

#include "base/files/file.hpp"
#include "base/text.hpp"

namespace ec::bundler {

bool is_source_file(const fs::path& file) {
  const std::string extension = detail::lowercase(file.extension().string());
  return std::ranges::any_of(std::array{".cpp", ".cc", ".cxx", ".c++", ".cp", ".c", ".cu"},
                             [&](const char* known) { return extension == known; });
}

bool is_c_file(const fs::path& file) { return file.string().ends_with(".c"); }

std::string read_input(const fs::path& file) {
  constexpr std::size_t most_mebibytes = 1024;
  return detail::files::read_file(file, most_mebibytes);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\uFEFF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

void update_file(const fs::path& file, std::string_view contents) {
  if (!fs::is_regular_file(file) || read_input(file) != contents)
    detail::files::replace_file(file, contents);
}

}  // namespace ec::bundler
