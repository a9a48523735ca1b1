#include "bundler/read/inputs.hpp"

#include <fmt/format.h>

#include "bundler/files.hpp"
#include "bundler/parallel.hpp"
#include "bundler/read/read.hpp"
#include "bundler/read/toolchain.hpp"

namespace ec::bundler {
namespace {

struct job {
  std::vector<std::string> files;
  const compile_flags* flags;
  /// The inputs for which this parse speaks.
  std::set<std::string> given;
  program read{};
  diagnostics found{};
};

job plan(std::vector<std::string> files, const input_files& inputs) {
  job planned{std::move(files), nullptr, {}};
  planned.flags = &inputs.at(planned.files.front());
  for (const auto& [file, flags] : inputs) {
    if (flags == *planned.flags) planned.given.insert(file);
  }
  return planned;
}

void run(std::span<job> list, unsigned jobs) {
  share_out(list.size(), jobs, [&](const auto& next) {
    for (std::size_t i = next(); i < list.size(); i = next()) {
      list[i].read = read_unit(list[i].files, *list[i].flags, list[i].given, list[i].found);
    }
  });
}

/// Headers with equal flags are read together, as the generated file will include them.
std::vector<job> plan_unread_headers(const input_files& inputs, std::span<const job> done) {
  std::vector<job> list;
  for (const auto& input : inputs) {
    const std::string& file = input.first;
    if (std::ranges::any_of(done,
                            [&](const job& past) {
                              return past.given.contains(file) &&
                                     past.read.dependencies.contains(file);
                            }) ||
        is_source_file(file)) {
      continue;
    }
    const auto same =
        std::ranges::find_if(list, [&](const job& j) { return j.given.contains(file); });
    if (same != list.end()) {
      same->files.push_back(file);
    } else {
      list.push_back(plan({file}, inputs));
    }
  }
  return list;
}

/// Such a file can put wide instructions into inline functions that portable code shares.
void warn_of_wider_flags(const job& done, const compile_flags& wrapper, diagnostics& found) {
  if (*done.flags == wrapper) return;
  const auto first = std::ranges::find_if(done.read.variants, [&](const variant& each) {
    return each.declared.where.file == done.files.front();
  });
  if (first == done.read.variants.end()) return;
  std::vector<std::string> wider;
  std::ranges::set_difference(features_enabled_by(*done.flags), features_enabled_by(wrapper),
                              std::back_inserter(wider));
  if (wider.empty()) return;
  found.warning(first->declared.where,
                fmt::format("this file is built with wider ISA flags than the wrapper ({}), so the "
                            "linker may pick its copy of an inline function for the portable path "
                            "too; drop the -m flags, and mark the variant with [[gnu::target]]",
                            fmt::join(wider, ", ")));
}

template <class T>
void move_into(std::vector<T>& into, std::vector<T>& from) {
  std::ranges::move(from, std::back_inserter(into));
}

}  // namespace

program read_inputs(const input_files& inputs, const compile_flags& wrapper, unsigned jobs,
                    diagnostics& found) {
  std::vector<job> list;
  for (const auto& [file, flags] : inputs) {
    if (is_source_file(file)) list.push_back(plan({file}, inputs));
  }
  run(list, jobs);
  std::vector<job> headers = plan_unread_headers(inputs, list);
  run(headers, jobs);
  move_into(list, headers);

  program whole;
  for (job& done : list) {
    found.append(done.found);
    warn_of_wider_flags(done, wrapper, found);
    // An input that was seen under other flags than its own is another job's to report.
    const auto misread = [&](const auto& entity) {
      return !entity.given && inputs.contains(entity.declared.where.file);
    };
    std::erase_if(done.read.bundles, misread);
    std::erase_if(done.read.variants, misread);
    move_into(whole.bundles, done.read.bundles);
    move_into(whole.variants, done.read.variants);
    move_into(whole.helpers, done.read.helpers);
    whole.definitions.merge(done.read.definitions);
    whole.dependencies.merge(done.read.dependencies);
  }
  return whole;
}

}  // namespace ec::bundler
