#include "workloads/cluster/checkpoint.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>

#include "base/files/file.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace ec::detail::workloads {
namespace {

constexpr std::string_view heading = "ecbundle-checkpoint 1";

std::string checksum_of(std::string_view text) { return fingerprint_text(hash_of(text)); }

}  // namespace

checkpoint::checkpoint(std::filesystem::path path, const ec::work::run_options& options)
    : path_(std::move(path)), options_(options) {
  if (path_.empty()) return;
  if (const std::string why = open(); !why.empty()) fail(why);
  flush();
}

std::string checkpoint::open() try {
  file_.reset(std::fopen(path_.c_str(), "ae"));
  if (!file_) return std::strerror(errno);
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return "another run is using it";
  const std::string text = files::read_file(path_, 1024);
  // A full disk may have cut the heading short.
  if (heading.starts_with(text)) {
    unwritten_ = fmt::format("{}\n", heading.substr(text.size()));
    return "";
  }
  const std::vector<std::string> lines = split(text, "\n");
  if (!lines.empty() && lines[0] != heading)
    return fmt::format("it starts with {}, not '{}'", shown(lines[0]), heading);
  for (const std::string& line : lines) read_line(line);
  for (auto& [task, shares] : earlier_) {
    std::ranges::stable_sort(shares, [](const finished_share& a, const finished_share& b) {
      return std::pair(a.first, b.count) < std::pair(b.first, a.count);
    });
  }
  unwritten_ = text.ends_with('\n') ? "" : "\n";
  if (lines.empty()) unwritten_ += fmt::format("{}\n", heading);
  return "";
} catch (const files::file_error& failure) {
  return failure.why;
}

/// A line that is damaged is passed over, and its share is run again.
void checkpoint::read_line(std::string_view line) {
  const std::vector<std::string> fields = split(line, " ");
  if (fields.size() != 5 || fields[4] != checksum_of(line.substr(0, line.rfind(' ')))) return;
  const auto first = number_in<std::uint64_t>(fields[1]);
  const auto count = number_in<std::uint64_t>(fields[2]);
  if (first && count > 0U)
    earlier_[fields[0]].push_back({*first, *count, boost::algorithm::unhex(fields[3].substr(1))});
}

std::vector<finished_share> checkpoint::within(const std::string& task, std::uint64_t first,
                                               std::uint64_t end) const {
  std::vector<finished_share> found;
  const auto shares = earlier_.find(task);
  if (shares == earlier_.end()) return found;
  for (auto each = std::ranges::lower_bound(shares->second, first, {}, &finished_share::first);
       each != shares->second.end() && each->first < end; ++each) {
    if (each->first < first || each->count > end - each->first) continue;
    found.push_back(*each);
    first = each->first + each->count;
  }
  return found;
}

void checkpoint::add(const std::string& task, const finished_share& share) {
  if (!file_) return;
  const std::string line = fmt::format("{} {} {} x{}", task, share.first, share.count,
                                       boost::algorithm::hex_lower(share.result));
  unwritten_ += fmt::format("{} {}\n", line, checksum_of(line));
}

void checkpoint::flush() {
  const std::string text = std::exchange(unwritten_, {});
  if (!file_ || (std::fputs(text.c_str(), file_.get()) >= 0 && std::fflush(file_.get()) == 0))
    return;
  const std::string why = std::strerror(errno);
  // The results may need the room that it has taken.
  if (std::error_code ignored; !options_.needs_checkpoint)
    std::filesystem::resize_file(path_, 0, ignored);
  fail(why);
}

void checkpoint::fail(const std::string& why) {
  file_.reset();
  const std::string said = fmt::format("{}: it cannot be the checkpoint: {}", path_.string(), why);
  if (options_.needs_checkpoint) throw std::runtime_error(said);
  if (options_.on_failure) options_.on_failure(said + "; going on without one");
}

}  // namespace ec::detail::workloads
