#include "cli/price/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <ec/detail/wire.hpp>

#include "base/files/file.hpp"
#include "base/hash.hpp"

namespace ec::cli {
namespace {

namespace fs = std::filesystem;

/// They need not exist yet. Writing to a pipe or a device twice loses nothing.
bool are_one(const fs::path& a, const fs::path& b) {
  std::error_code unknown;
  if (a.empty() || b.empty() || fs::is_other(a, unknown)) return false;
  const auto place = [&](const fs::path& file) {
    return fs::weakly_canonical(fs::absolute(detail::files::behind_links(file)), unknown);
  };
  return fs::equivalent(a, b, unknown) || (!place(a).empty() && place(a) == place(b));
}

}  // namespace

void check_distinct(const std::vector<named_file>& files) {
  for (auto later = files.begin(); later != files.end(); ++later) {
    for (auto earlier = files.begin(); earlier != later; ++earlier) {
      if (!are_one(earlier->path, later->path)) continue;
      throw std::runtime_error(fmt::format("{} '{}' would overwrite {} '{}'; give it another name",
                                           later->role, later->path, earlier->role, earlier->path));
    }
  }
}

fs::path default_checkpoint(const std::vector<position>& portfolio, std::uint64_t seed) {
  const fs::path directory = detail::files::cache_directory();
  std::error_code ignored;
  fs::create_directories(directory, ignored);
  if (access(directory.c_str(), W_OK) != 0) return {};
  return directory / fmt::format("ec-price-{:016x}.checkpoint",
                                 detail::hash_of(detail::packed(portfolio), seed));
}

void remove_checkpoint(const fs::path& file) {
  const int held = open(file.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK);
  if (held < 0) return;
  if (flock(held, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) unlink(file.c_str());
  close(held);
}

}  // namespace ec::cli
