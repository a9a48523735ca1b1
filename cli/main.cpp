// The command line of `ecbundle`.
#include <dlfcn.h>
#include <sched.h>

#include "bundler/config.hpp"
#include "bundler/installation.hpp"
#include "cli/commands.hpp"
#include "cli/partition/command.hpp"
#include "cli/planning/options.hpp"

namespace {

using namespace ec::cli;
using namespace std::string_view_literals;

/// Capped, because each parse takes some 100 MB, and the rest of a build is running too.
unsigned default_jobs() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  return std::min(static_cast<unsigned>(CPU_COUNT(&allowed)), 4U);
}

CLI::App* add_generate(CLI::App& app, generate_options& options) {
  CLI::App* command = app.add_subcommand("generate", "Write the wrappers for the bundles in FILES");
  command->add_option("FILES", options.inputs, "Headers and sources with annotations")->required();
  auto* output = command->add_option("-o,--output", options.output,
                                     "The file to write (default: standard output)");
  command->add_option("--depfile", options.depfile,
                      "Also write the files that were read, for Ninja or Make");
  auto* header = command->add_option(
      "--header", options.header,
      "Write the bundles that are templates or inline here, for callers to include");
  command->add_option("--stamp", options.stamp,
                      "Also touch this file, and make it the depfile's target");
  auto* details =
      command
          ->add_option(
              "--details", options.details,
              "Write lines and fingerprints here, so that an edit to a body changes only this")
          ->needs(output);
  command->add_flag("--check", options.check,
                    "Write nothing, and exit 1 unless the output is current");
  command->callback([=] {
    for (const char* name : {"--depfile", "--stamp", "--check"}) {
      if (command->count(name) != 0 && output->empty() && header->empty())
        throw CLI::RequiresError(name, "--output");
    }
  });
  auto* standalone =
      command
          ->add_flag("--standalone", options.standalone,
                     "Write one file, C or C++ by its extension, that needs nothing of ecbundle's")
          ->excludes(details);
  command
      ->add_option("--target", options.targets,
                   "An architecture for it to hold, such as aarch64-linux-gnu; may be repeated")
      ->type_name("TRIPLE")
      ->allow_extra_args(false)
      ->needs(standalone);
  command
      ->add_option(
          "--plan", options.plan,
          "Leaves out tuned variants that win nowhere; and with --standalone, builds in its order")
      ->type_name("FILE");
  command->add_option(
      "-p,--database", options.database,
      "compile_commands.json or its directory (default: here, or above the output)");
  command->add_option("--compiler", options.compiler,
                      "What compiles FILES, if no database says (default: $CXX or c++; $CC or cc)");
  options.jobs = default_jobs();
  command->add_option("-j,--jobs", options.jobs, "Files to read at once")
      ->check(CLI::Range(1, 256));
  command
      ->add_flag("--extend", options.extend,
                 "Add variants and strategies to bundles that another library defines")
      ->excludes(standalone)
      ->excludes(header);
  command->add_flag("--werror", options.werror, "Make warnings errors");
  command->add_flag("--json", options.json, "Print the ranking and the diagnostics as JSON");
  command->footer(
      "Compiler flags may follow '--'. They then apply to all FILES, and no database is read.");
  return command;
}

CLI::App* add_partition(CLI::App& app, partition_request& request) {
  CLI::App* command =
      app.add_subcommand("partition", "Divide tasks among platforms, so that all end soonest");
  command->add_option("PROBLEM", request.file, R"(JSON: {"work": [[...]], "setup": [[...]]})")
      ->required();
  add_method_option(*command, request.options.method);
  add_real(*command, "--time-limit", "SECONDS",
           "How long to take (default: 1.5, or more for over 15,000 entries)", 0, 1e9,
           [&](double seconds) { request.options.time_limit.emplace(seconds); });
  command->add_flag("--json", request.json, "Print JSON");
  command->footer(
      "Both are indexed [platform][task], in seconds: the whole task's time there, and the fixed\n"
      "cost of any share of it. A null work means that it cannot run there.");
  return command;
}

void partition(const partition_request& request) {
  const std::filesystem::path file = ec::bundler::tool_module("cli/partition", "partition.so");
  if (!exists(file))
    throw std::runtime_error("this ecbundle was built without partitioners (see -Dwork=enabled)");
  void* module = dlopen(file.c_str(), RTLD_LAZY);
  void* command = module != nullptr ? dlsym(module, "ec_partition_command") : nullptr;
  if (command == nullptr) throw std::runtime_error(dlerror());
  reinterpret_cast<decltype(&ec_partition_command)>(command)(request);
}

int run(int argc, char** argv) {
  CLI::App app(
      "Predicate dispatch for C and C++: write a function several ways, and call it as one.",
      "ecbundle");
  app.set_version_flag("--version", "ecbundle " EC_VERSION);
  app.require_subcommand(1);
  app.footer("Exit status: 0 fine, 1 a problem found or bad input, 2 bad usage.");

  generate_options options;
  const CLI::App* generating = add_generate(app, options);

  planning_commands planning(app, true);

  partition_request problem;
  const CLI::App* partitioning = add_partition(app, problem);

  bool json = false;
  std::vector<std::string> libraries;
  CLI::App* probing = app.add_subcommand(
      "resources", "Show the cores and devices, and why each missing kind is missing");
  probing->add_option("LIBRARIES", libraries,
                      "Shared libraries that declare resources or kinds of their own");
  probing->add_flag("--json", json, "Print JSON");

  std::string source;
  CLI::App* looping =
      app.add_subcommand("loops", "Show each loop's trip count, and whether it is parallel");
  looping->add_option("FILE", source, "A C or C++ source")->required();
  looping->add_flag("--json", json, "Print JSON");
  looping->footer("Flags for clang may follow '--'.");

  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  const bool has_flags = dashes != end && (argv[1] == "generate"sv || argv[1] == "loops"sv);
  if (has_flags) options.flags.emplace(dashes + 1, end);
  if (const auto status =
          planning.parse(has_flags ? static_cast<int>(dashes - argv) : argc, argv)) {
    return *status;
  }

  if (generating->parsed()) return generate(options);
  if (looping->parsed()) return show_loops(source, {has_flags ? dashes + 1 : end, end}, json);
  if (partitioning->parsed()) {
    partition(problem);
    return 0;
  }
  if (probing->parsed()) {
    show_resources(libraries, json);
    return 0;
  }
  load_library(planning.given.library);
  return planning.chosen(planning.given);
}

}  // namespace

int main(int argc, char** argv) {
  return ec::cli::guarded([&] { return run(argc, argv); });
}
