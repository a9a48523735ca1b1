// Reading and replacing whole files.
#pragma once

#include <ec/detail/api.hpp>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace ec::detail::files {

/// `what()` is "cannot VERB 'FILE': WHY".
class EC_API file_error : public std::runtime_error {
 public:
  file_error(const std::string& verb, const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error("cannot " + verb + " '" + file.string() + "': " + cause), why(cause) {}

  std::string why;
};

/// Its bytes. It may be a pipe. Throws `file_error`.
EC_API std::string read_file(const std::filesystem::path& file, std::size_t most_mebibytes);

/// Where any symbolic links lead, even if nothing is there yet.
EC_API std::filesystem::path behind_links(std::filesystem::path file);

/// Writes aside, syncs and renames, so that the file is whole after any failure or crash. It keeps
/// its permissions, and links to it. A pipe or a device is simply written to. Throws `file_error`.
///
/// The file aside has a random name, unless the caller `holds_lock` on the file. Then one name will
/// do, and what a killed writer has left is reused.
EC_API void replace_file(const std::filesystem::path& file, std::string_view contents,
                         bool holds_lock = false);

/// Throws `std::system_error` if anything that was printed is lost, as on a full disk.
EC_API void flush_output();

/// ecbundle's own, by the XDG specification. It may not exist. Empty if there is no home.
EC_API std::filesystem::path cache_directory();

}  // namespace ec::detail::files
