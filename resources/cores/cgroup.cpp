#include "resources/cores/cgroup.hpp"

#include "base/files/file.hpp"
#include "base/text.hpp"

namespace ec::detail {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> lines_of(const fs::path& file) try {
  return fs::exists(file) ? split(files::read_file(file, 64), "\n") : std::vector<std::string>();
} catch (const std::runtime_error&) {
  return {};
}

/// The numbers on a file's first line. "max" and "-1", which mean no quota, read as 0.
std::vector<std::size_t> numbers_in(const fs::path& file) {
  std::vector<std::size_t> numbers;
  const auto lines = lines_of(file);
  for (const std::string& word : split(lines.empty() ? "" : lines.front(), " "))
    numbers.push_back(number_in<std::size_t>(word).value_or(0));
  return numbers;
}

std::optional<std::size_t> quota_of(const fs::path& group, bool unified) {
  auto numbers = numbers_in(group / (unified ? "cpu.max" : "cpu.cfs_quota_us"));
  if (!unified) std::ranges::copy(numbers_in(group / "cpu.cfs_period_us"), back_inserter(numbers));
  if (numbers.size() != 2 || numbers[0] == 0 || numbers[1] == 0) return std::nullopt;
  return (numbers[0] + numbers[1] - 1) / numbers[1];
}

bool lists_cpu(std::string_view controllers) {
  return std::ranges::count(split(controllers, ","), "cpu") != 0;
}

/// This process's group, from lines of the form "id:controllers:path".
std::optional<fs::path> own_group(const fs::path& root, bool unified) {
  for (const std::string& line : lines_of(root / "proc/self/cgroup")) {
    const auto first = line.find(':');
    const auto second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (unified ? controllers.empty() : lists_cpu(controllers)) return line.substr(second + 1);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::size_t> cgroup_core_quota(const fs::path& root) {
  std::optional<std::size_t> tightest;
  // "id parent device ROOT MOUNT_POINT options... - TYPE source CONTROLLERS"
  for (const std::string& line : lines_of(root / "proc/self/mountinfo")) {
    const auto fields = split(line, " ");
    if (fields.size() < 10) continue;
    const std::string& type = fields[fields.size() - 3];
    const bool unified = type == "cgroup2";
    if (!unified && (type != "cgroup" || !lists_cpu(fields.back()))) continue;
    const auto group = own_group(root, unified);
    if (!group) continue;

    // A container often sees its own group mounted as the top, under the host's name for it.
    fs::path below = group->lexically_relative(fields[3]);
    if (below.empty() || *below.begin() == "..") below.clear();
    const fs::path top = root / fs::path(fields[4]).relative_path();
    for (;; below = below.parent_path()) {
      if (const auto quota = quota_of(top / below, unified)) {
        tightest = std::min(*quota, tightest.value_or(*quota));
      }
      if (below.empty()) break;
    }
  }
  return tightest;
}

}  // namespace ec::detail
