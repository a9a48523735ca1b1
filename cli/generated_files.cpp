#include "cli/generated_files.hpp"

#include <fmt/format.h>

#include "base/files/file.hpp"
#include "bundler/emit/emit.hpp"
#include "bundler/files.hpp"

namespace ec::cli {

using namespace bundler;
namespace {

fs::path real(const fs::path& file) { return fs::weakly_canonical(fs::absolute(file)); }

}  // namespace

fs::path output_directory(const generate_options& options) {
  return options.output.empty() ? fs::current_path()
                                : real(fs::absolute(options.output).parent_path());
}

void write_files(const generate_options& options, const generated_files& made,
                 const file_names& names) {
  if (options.output.empty()) {
    if (!options.json) fmt::print("{}", made.output);
    return;
  }
  std::set<fs::path> written;
  for (const std::string& target :
       {options.output, options.details, options.depfile, options.stamp}) {
    if (target.empty()) continue;
    if (made.dependencies.contains(real(target)))
      throw fatal_error(fmt::format("'{}' is one of the files read; write to another", target));
    if (!written.insert(real(target)).second)
      throw fatal_error(fmt::format("'{}' is named for two outputs; write to another", target));
  }
  if (!options.depfile.empty()) {
    update_file(options.depfile,
                emit_depfile(options.stamp.empty() ? options.output : options.stamp,
                             made.dependencies, names));
  }
  update_file(options.output, made.output);
  if (!options.details.empty()) update_file(options.details, made.details);
  if (!options.stamp.empty()) detail::files::replace_file(options.stamp, "");
}

void check_files(const generate_options& options, const generated_files& made, file_names& names,
                 diagnostics& found) {
  for (const auto& [file, wanted] :
       {std::tie(options.output, made.output), std::tie(options.details, made.details)}) {
    if (file.empty()) continue;
    const bool exists = fs::is_regular_file(file);
    // A checkout may have changed its line ends.
    std::string has = exists ? read_input(file) : "";
    std::erase(has, '\r');
    if (has == wanted) continue;
    const auto line = 1 + std::count(has.begin(), std::ranges::mismatch(has, wanted).in1, '\n');
    found.error({names.add(file), exists ? static_cast<unsigned>(line) : 0, exists ? 1U : 0U},
                fmt::format("{}; run this command without --check",
                            exists ? "from here on, this is not what ecbundle would write"
                                   : "no such file"));
  }
}

}  // namespace ec::cli
