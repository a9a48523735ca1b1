#include "cli/commands.hpp"

#include <fmt/format.h>

#include "bundler/crash_guard.hpp"
#include "bundler/emit/emit.hpp"
#include "bundler/files.hpp"
#include "bundler/link/fingerprints.hpp"
#include "bundler/link/languages.hpp"
#include "bundler/link/link.hpp"
#include "bundler/link/pruning.hpp"
#include "bundler/rank/rank.hpp"
#include "bundler/read/database.hpp"
#include "bundler/read/inputs.hpp"
#include "bundler/read/reach.hpp"
#include "bundler/standalone/standalone.hpp"
#include "bundler/standalone/targets.hpp"
#include "cli/generated_files.hpp"
#include "cli/json.hpp"
#include "planning/runtime/files.hpp"

namespace ec::cli {

using namespace bundler;
namespace {

/// The inputs' real paths, sorted.
std::vector<std::string> check_inputs(const generate_options& options, file_names& names,
                                      diagnostics& found) {
  std::set<std::string> real;
  for (const std::string& given : options.inputs) {
    const std::string path = names.add(given);
    if (!fs::exists(path)) {
      found.error({path}, "no such file; check the path, and that it is made before ecbundle runs");
    } else if (!fs::is_regular_file(path)) {
      found.error({path}, "not a regular file; give headers and sources one by one");
    } else if (path.find_first_of("\"\r\n") != std::string::npos) {
      found.error({path},
                  "no #include can name this file; rename it without quotes or line breaks");
    }
    real.insert(path);
  }
  return {real.begin(), real.end()};
}

std::optional<fs::path> database_file(const generate_options& options) {
  if (options.flags) return std::nullopt;
  if (options.database.empty()) return compile_database::find(options.output);
  const fs::path given = options.database;
  return fs::is_directory(given) ? given / "compile_commands.json" : given;
}

/// With no name to go by, a standalone file is C unless a source is not.
bool is_output_c(const generate_options& options, const std::vector<std::string>& files) {
  if (!options.standalone && is_c_file(options.output))
    throw fatal_error(
        "the full runtime's wrappers are C++; write to a .cpp file, or give --standalone");
  if (!options.header.empty() && is_c_file(options.output))
    throw fatal_error("--header is for C++; write to a .cpp file");
  if (!options.output.empty()) return is_c_file(options.output);
  return options.standalone && options.header.empty() &&
         std::ranges::all_of(files, [](const std::string& each) {
           return is_c_file(each) || is_assembly_file(each) || each.ends_with(".h");
         });
}

/// Each stage runs only if those before it found no error, of which its own would be echoes.
class generation {
 public:
  generation(const generate_options& options, file_names& names, diagnostics& found)
      : options_(options), names_(names), found_(found) {
    const std::vector<std::string> files = check_inputs(options, names, found);
    if (found.failed()) return;
    find_flags(files);
    plan_ = read_plan();
    const header_placeholder meanwhile(options, files);
    options.standalone ? make_standalone() : make_wrappers();
    if (!found.failed() && bundles.empty()) {
      found.warning({}, options.extend
                            ? "none of the given files has an EC_VARIANT or an EC_STRATEGY"
                            : "none of the given files declares a bundle with EC_BUNDLE");
    }
  }

  /// Of several targets, those of the first.
  std::vector<bundle> bundles;
  generated_files made;

 private:
  void find_flags(const std::vector<std::string>& files) {
    const auto file = database_file(options_);
    const compile_database database =
        file ? compile_database(*file, options_.output) : compile_database();
    if (file) made.dependencies.insert(names_.add(*file));
    words command = split_command(options_.compiler);
    if (options_.flags)
      command.insert(command.end(), options_.flags->begin(), options_.flags->end());
    const auto listed = database.of_output(files);
    const auto flags_in = [&](bool is_c) {
      return listed ? in_language(*listed, is_c)
                    : read_command(fs::current_path(), command, is_c ? ".c" : "");
    };
    wrapper_ = flags_in(is_output_c(options_, files));
    for (const std::string& each : files) {
      const compile_flags usual = is_source_file(each) ? flags_in(is_c_file(each)) : wrapper_;
      inputs_.emplace(each, database.of(each).value_or(usual));
    }
  }

  [[nodiscard]] reading_options reading() const {
    return {options_.jobs, header_path(options_), options_.standalone, options_.extend};
  }

  std::vector<bundle> ranked(program whole) {
    made.dependencies.merge(whole.dependencies);
    const definition_map definitions = std::move(whole.definitions);
    const reach_map reach = std::move(whole.reach);
    if (found_.failed()) return {};
    join_languages(whole, wrapper_.is_c);
    std::vector<bundle> all = link(std::move(whole), options_.extend, found_);
    for (bundle& each : all) leave_out_losers(each, plan_);
    if (!found_.failed()) rank(all, options_.jobs, found_);
    if (!found_.failed()) complete_interfaces(all, found_);
    if (!found_.failed()) add_fingerprints(all, definitions, reach);
    return all;
  }

  void make_wrappers() {
    bundles = ranked(read_inputs(inputs_, wrapper_, reading(), found_));
    if (found_.failed()) return;
    wrapper_files files = emit_wrappers(bundles, output_directory(options_), names_,
                                        !options_.details.empty(), header_path(options_));
    made.output = std::move(files.wrappers);
    made.details = std::move(files.details);
    made.header = std::move(files.header);
  }

  void make_standalone() {
    std::vector<section> sections;
    for (auto& [family, read] :
         read_for_targets(options_.targets, inputs_, wrapper_, reading(), found_)) {
      std::vector<bundle> all = ranked(std::move(read));
      if (!found_.failed()) check_standalone(all, wrapper_.is_c, found_);
      sections.push_back(section_of(family, std::move(all)));
    }
    if (found_.failed()) return;
    bundles = sections.front().bundles;
    standalone_files files = emit_standalone(
        sections, plan_, wrapper_.is_c, output_directory(options_), header_path(options_), found_);
    made.output = std::move(files.source);
    made.header = std::move(files.header);
    made.is_header_only =
        !made.header.empty() && std::ranges::all_of(bundles, &bundle::is_for_header);
  }

  detail::planning::plan_contents read_plan() try {
    if (options_.plan.empty()) return {};
    made.dependencies.insert(names_.add(options_.plan));
    auto contents = detail::planning::read_plan(options_.plan);
    if (!contents) throw fatal_error(options_.plan + ": there is no such file");
    return *std::move(contents);
  } catch (const detail::planning::bad_plan& failure) {
    throw fatal_error(fmt::format("{}: {}", options_.plan, failure.what()));
  }

  const generate_options& options_;
  file_names& names_;
  diagnostics& found_;
  compile_flags wrapper_;
  input_files inputs_;
  detail::planning::plan_contents plan_;
};

}  // namespace

int generate(const generate_options& options) {
  prepare_for_deep_sources();
  file_names names;
  diagnostics found;
  generation run(options, names, found);
  if (options.werror) found.promote_warnings();
  if (!found.failed() && options.check) check_files(options, run.made, names, found);

  fmt::print(stderr, "{}", render(found, names));
  if (found.failed()) run.bundles.clear();
  if (!found.failed() && !options.check) write_files(options, std::move(run.made), names);
  if (options.json) fmt::print("{}\n", generation_json(run.bundles, found, names));
  return found.failed() ? 1 : 0;
}

}  // namespace ec::cli
