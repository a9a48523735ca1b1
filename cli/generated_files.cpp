#include "cli/generated_files.hpp"

#include <fmt/format.h>

#include "base/files/file.hpp"
#include "bundler/emit/emit.hpp"
#include "bundler/emit/header.hpp"
#include "bundler/files.hpp"
#include "bundler/read/reach.hpp"

namespace ec::cli {

using namespace bundler;
namespace {

fs::path real(const fs::path& file) { return fs::weakly_canonical(fs::absolute(file)); }

}  // namespace

fs::path output_directory(const generate_options& options) {
  return options.output.empty() ? fs::current_path()
                                : real(fs::absolute(options.output).parent_path());
}

std::string header_path(const generate_options& options) {
  return options.header.empty() ? "" : real(options.header).string();
}

header_placeholder::header_placeholder(const generate_options& options,
                                       const std::vector<std::string>& inputs) {
  const std::string path = header_path(options);
  if (path.empty() || options.check || fs::exists(path)) return;
  std::set<include> headers;
  for (const std::string& each : inputs) {
    if (!is_source_file(each) && !is_assembly_file(each)) headers.insert(each);
  }
  update_file(path, header_opening(headers, fs::path(path).parent_path()).append(header_closing));
  made_ = path;
}

header_placeholder::~header_placeholder() {
  std::error_code ignored;
  if (!made_.empty()) fs::remove(made_, ignored);
}

void write_files(const generate_options& options, generated_files made, const file_names& names) {
  if (const std::string header = header_path(options);
      !header.empty() &&
      (!fs::exists(header) ||
       read_input(header).starts_with(header_heading.substr(0, header_heading.size() - 1))))
    made.dependencies.erase(header);
  std::set<fs::path> written;
  for (const std::string& target :
       {options.output, options.header, options.details, options.depfile, options.stamp}) {
    if (target.empty()) continue;
    if (made.dependencies.contains(real(target)))
      throw fatal_error(fmt::format("'{}' is one of the files read; write to another", target));
    if (!written.insert(real(target)).second)
      throw fatal_error(fmt::format("'{}' is named for two outputs; write to another", target));
  }
  if (!options.depfile.empty()) {
    const std::string& first = options.output.empty() ? options.header : options.output;
    update_file(options.depfile, emit_depfile(options.stamp.empty() ? first : options.stamp,
                                              made.dependencies, names));
  }
  if (!options.output.empty()) {
    update_file(options.output, made.output);
  } else if (!options.json && !made.is_header_only) {
    fmt::print("{}", made.output);
  }
  if (!options.header.empty()) update_file(options.header, made.header);
  if (!options.details.empty()) update_file(options.details, made.details);
  if (!options.stamp.empty()) detail::files::replace_file(options.stamp, "");
}

void check_files(const generate_options& options, const generated_files& made, file_names& names,
                 diagnostics& found) {
  for (const auto& [file, wanted] :
       {std::tie(options.output, made.output), std::tie(options.header, made.header),
        std::tie(options.details, made.details)}) {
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
