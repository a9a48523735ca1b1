#include "planning/runtime/store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <set>
#include <utility>

#include "base/files/file.hpp"
#include "planning/runtime/files.hpp"
#include "planning/runtime/write.hpp"

namespace ec::detail::planning {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const std::string& path, const std::string& why) {
  throw std::runtime_error("cannot write the plan '" + path + "': " + why +
                           "; set EC_PLAN or XDG_CACHE_HOME to a place that can be written");
}

/// The file behind any symbolic links, even if it is yet to be made, in a directory that exists.
std::string real_target(const std::string& path) {
  std::error_code failure;
  const fs::path target = files::behind_links(fs::absolute(path));
  fs::create_directories(target.parent_path(), failure);
  if (failure) cannot_write(path, failure.message());
  return target;
}

/// On a file of its own, since a rename replaces the plan's. The kernel lets go if we are killed.
class write_lock : immovable {
 public:
  explicit write_lock(const std::string& plan) : path_(plan + ".lock") {
    for (;; close(file_)) {
      file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
      if (file_ < 0 || TEMP_FAILURE_RETRY(flock(file_, LOCK_EX)) != 0)
        cannot_write(plan, std::strerror(errno));
      // The last holder removes the file, perhaps after we opened it.
      struct stat held{};
      struct stat named{};
      if (fstat(file_, &held) == 0 && stat(path_.c_str(), &named) == 0 &&
          held.st_ino == named.st_ino)
        return;
    }
  }
  ~write_lock() {
    unlink(path_.c_str());
    close(file_);
  }

 private:
  std::string path_;
  int file_ = -1;
};

plan_contents read_for_update(const std::string& path) {
  try {
    return read_plan(path).value_or(plan_contents());
  } catch (const bad_plan& failure) {
    if (failure.kind == bad_plan::cause::empty) return {};
    throw bad_plan(failure.kind, "leaving the plan '" + path + "' as it is: " + failure.what() +
                                     "; move it away, or set EC_PLAN to another file");
  }
}

void merge(const bundle_entry& ours, bundle_entry& into) {
  if (into.axes != ours.axes || into.inputs != ours.inputs || into.meter != ours.meter)
    into = {ours.id, ours.axes, ours.inputs, {}, ours.meter};
  for (const variant_entry& variant : ours.variants) {
    variant_entry& known = find_or_add(into.variants, variant, &variant_entry::name);
    const variant_entry theirs = std::exchange(known, variant);
    if (theirs.code != variant.code || !variant.rejected.empty() || variant.outrun) continue;
    // Another planner may have had other cores or devices.
    for (const profile& each : theirs.profiles) {
      const auto same = [&](const profile& other) {
        return other.key == each.key && other.resources.cores == each.resources.cores &&
               other.resources.device == each.resources.device;
      };
      if (std::ranges::none_of(variant.profiles, same)) known.profiles.push_back(each);
    }
  }
  limit_keys(ours, into);
}

}  // namespace

void limit_keys(const bundle_entry& ours, bundle_entry& into) {
  std::set<double> keys;
  for (const variant_entry& variant : ours.variants) {
    for (const profile& each : variant.profiles) keys.insert(each.key);
  }
  for (variant_entry& variant : into.variants) {
    std::erase_if(variant.profiles, [&](const profile& each) {
      if (keys.size() < max_plan_keys) keys.insert(each.key);
      return !keys.contains(each.key);
    });
  }
}

std::vector<bundle_entry> open_store(const std::string& path, bool is_cache, std::string& notice) {
  const std::string target = real_target(path);
  const write_lock lock(target);
  try {
    const plan_contents contents = read_for_update(target);
    const machine_entry* here = find_entry(contents, this_machine(), &machine_entry::machine);
    if (here == nullptr && !contents.empty()) {
      notice = "the plan '" + path +
               "' is for another machine: " + machine_difference(contents.front().machine) +
               "; adding this one beside it";
    }
    return here != nullptr ? here->bundles : std::vector<bundle_entry>();
  } catch (const bad_plan& failure) {
    if (!is_cache || failure.kind != bad_plan::cause::damaged) throw;
    std::string kept = target + ".damaged";
    while (fs::exists(kept)) kept += '~';
    fs::rename(target, kept);
    notice = "the plan '" + path + "' is damaged; it is now '" + kept + "'";
    return {};
  }
}

void save_entries(const std::string& path, const std::vector<bundle_entry>& changes) {
  update_store(path, [&](machine_entry& here) {
    for (const bundle_entry& each : changes)
      merge(each, find_or_add(here.bundles, each, &bundle_entry::id));
  });
}

void update_store(const std::string& path, const std::function<void(machine_entry&)>& change) {
  if (path.empty())
    throw std::runtime_error("there is no cache to write to; set XDG_CACHE_HOME, HOME or EC_PLAN");
  const std::string target = real_target(path);
  const write_lock lock(target);
  plan_contents contents = read_for_update(target);
  change(find_or_add(contents, {this_machine()}, &machine_entry::machine));
  const std::string text = plan_text(contents);
  if (text.size() > max_plan_bytes) cannot_write(path, std::strerror(EFBIG));
  try {
    files::replace_file(target, text, /*holds_lock=*/true);
  } catch (const files::file_error& failure) {
    cannot_write(path, failure.why);
  }
}

}  // namespace ec::detail::planning
