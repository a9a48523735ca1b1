#include "base/files/file.hpp"

#include <unistd.h>

#include <cstring>
#include <memory>
#include <random>

#include "base/text.hpp"

namespace ec::detail::files {
namespace {

namespace fs = std::filesystem;

struct closing {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using open_file = std::unique_ptr<std::FILE, closing>;

bool write_all(std::FILE* out, std::string_view contents) {
  return out != nullptr &&
         std::fwrite(contents.data(), 1, contents.size(), out) == contents.size() &&
         std::fflush(out) == 0;
}

}  // namespace

std::string read_file(const fs::path& file, std::size_t most_mebibytes) {
  const auto check_size = [&](std::size_t size) {
    if (size > most_mebibytes << 20U)
      throw file_error("read", file, "it is larger than " + digits_of(most_mebibytes) + " MiB");
  };
  std::error_code unknown;
  std::string bytes;
  if (const std::size_t size = fs::file_size(file, unknown); !unknown) {
    check_size(size);
    bytes.reserve(size);
  }
  const open_file in(std::fopen(file.c_str(), "re"));
  for (std::string block(1 << 16, 0); in && std::feof(in.get()) == 0;) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), in.get());
    if (std::ferror(in.get()) != 0) break;
    check_size(bytes.size() + size);
    bytes.append(block, 0, size);
  }
  if (!in || std::ferror(in.get()) != 0) throw file_error("read", file, std::strerror(errno));
  return bytes;
}

fs::path behind_links(fs::path file) {
  constexpr int most_links = 40;
  std::error_code unknown;
  for (int i = 0; i < most_links && fs::is_symlink(file, unknown); ++i)
    file = file.parent_path() / fs::read_symlink(file);
  return file;
}

void replace_file(const fs::path& file, std::string_view contents, bool holds_lock) {
  std::error_code ignored;
  const fs::file_status old = fs::status(file, ignored);
  // Standard output may have been sent to a file, which must keep whatever else is printed.
  if (const bool is_printed = file == "/dev/stdout"; is_printed || fs::is_other(old)) {
    const open_file out(is_printed ? nullptr : std::fopen(file.c_str(), "we"));
    if (!write_all(is_printed ? stdout : out.get(), contents))
      throw file_error("write", file, std::strerror(errno));
    return;
  }
  const std::string target = behind_links(file);
  const std::string aside =
      target + (holds_lock ? "" : "." + digits_of(std::random_device()())) + ".tmp";
  if (holds_lock) unlink(aside.c_str());
  const open_file out(std::fopen(aside.c_str(), "wxe"));
  if (out && fs::is_regular_file(old)) fs::permissions(aside, old.permissions(), ignored);
  if (write_all(out.get(), contents) && fsync(fileno(out.get())) == 0 &&
      std::rename(aside.c_str(), target.c_str()) == 0) {
    return;
  }
  const std::string why = std::strerror(errno);
  if (out) unlink(aside.c_str());
  throw file_error("write", file, why);
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "standard output");
}

fs::path cache_directory() {
  // As the specification has it, a relative path counts as unset.
  for (const auto& [name, below] :
       {std::pair("XDG_CACHE_HOME", "ecbundle"), std::pair("HOME", ".cache/ecbundle")}) {
    const char* value = secure_getenv(name);
    if (value != nullptr && value[0] == '/') return fs::path(value) / below;
  }
  return {};
}

}  // namespace ec::detail::files
