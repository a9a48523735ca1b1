#include "bundler/read/inputs.hpp"

#include "bundler/crash_guard.hpp"
#include "bundler/files.hpp"
#include "bundler/parallel.hpp"
#include "bundler/read/reach.hpp"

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

void run(std::span<job> list, const run_context& context) {
  share_out(list.size(), context.options.jobs, [&](const auto& next) {
    for (std::size_t i = next(); i < list.size(); i = next()) {
      job& each = list[i];
      const crash_guard guard(each.files.front());
      each.read = read_unit(each.files, *each.flags, each.given, context, each.found);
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
        is_source_file(file) || is_assembly_file(file)) {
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

/// CMake names a module map that it writes later, and that bears on nothing that we read.
void note_response_files(const compile_flags& flags, program& whole, diagnostics& found) {
  for (const fs::path& file : flags.response_files) {
    if (fs::is_regular_file(file)) {
      whole.dependencies.insert(fs::weakly_canonical(file));
    } else if (file.extension() != ".modmap") {
      found.add({{file},
                 severity::note,
                 "this response file does not exist yet, so ecbundle has gone without its flags; "
                 "if they bear on any variant, have the build make it first",
                 {}});
    }
  }
}

template <class T>
void move_into(std::vector<T>& into, std::vector<T>& from) {
  std::ranges::move(from, std::back_inserter(into));
}

}  // namespace

program read_inputs(const input_files& inputs, const compile_flags& wrapper,
                    const reading_options& options, diagnostics& found) {
  run_context context{wrapper, {}, options};
  std::vector<job> list;
  for (const auto& [file, flags] : inputs) {
    if (!is_source_file(file)) continue;
    list.push_back(plan({file}, inputs));
    context.sources.push_back(file);
  }
  run(list, context);
  std::vector<job> headers = plan_unread_headers(inputs, list);
  run(headers, context);
  move_into(list, headers);

  program whole;
  for (const auto& [file, flags] : inputs) {
    if (!is_assembly_file(file)) continue;
    read_assembly_reach(file, whole.reach);
    whole.dependencies.insert(file);
  }
  for (job& done : list) {
    found.append(done.found);
    note_response_files(*done.flags, whole, found);
    // An input that was seen under other flags than its own is another job's to report.
    // But only the file that defines a variant knows what that is compiled for.
    const bool is_foreign = done.flags->is_c != wrapper.is_c;
    const auto misread = [&](const auto& entity) {
      const function& declared = entity.declared;
      if (is_foreign) whole.foreign.emplace(declared.qualified_name(), declared);
      return !entity.given && inputs.contains(declared.where.file) &&
             (!declared.is_defined || declared.from_header);
    };
    if (!done.found.empty()) whole.faulty[done.files.front()] = done.found.failed();
    std::erase_if(done.read.bundles, misread);
    std::erase_if(done.read.variants, misread);
    move_into(whole.bundles, done.read.bundles);
    move_into(whole.variants, done.read.variants);
    move_into(whole.helpers, done.read.helpers);
    whole.definitions.merge(done.read.definitions);
    merge(whole.reach, done.read.reach);
    whole.dependencies.merge(done.read.dependencies);
  }
  return whole;
}

}  // namespace ec::bundler
