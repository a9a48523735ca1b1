// The command lines that `ecbundle` and `ec::run_tool` share. In a header, since CLI11 takes so
// long to compile that each wants to do it only once.
#pragma once

#include "cli/options.hpp"
#include "cli/planning/commands.hpp"

namespace ec::cli {

class planning_commands {
 public:
  /// With `take_library`, each has the path of one as its argument.
  planning_commands(CLI::App& app, bool take_library) : app_(app), take_library_(take_library) {
    add("list", "Show the bundles, ranked for this machine, and their planned ranges", list_command)
        .add_flag("-v,--verbose", given.verbose, whole_order);

    CLI::App& verify = add("verify", "Check every variant against the reference", verify_command);
    add_verifying(verify);
    add_count(verify, "--metric", "Run only the case with this metric and --seed",
              [&](std::uint64_t n) { given.planning.verifying.metric = n; });
    verify.add_flag("--require-all", given.planning.verifying.require_all,
                    "Also fail for variants that cannot run on this machine");
    verify.add_flag("!--no-emulation", given.emulates,
                    "Do not run variants on older CPUs, under qemu");
    verify.add_flag("--emulated", given.is_emulated)->group("");

    CLI::App& plan =
        add("plan", "Verify and time the variants, so that calls take the fastest", plan_command);
    add_verifying(plan);
    add_real(plan, "--budget", "SECONDS", "Spend about this long; a later run goes on from there",
             1e-3, 1e9, [&](double seconds) { given.planning.budget = seconds; });
    add_real(plan, "--patience", "SECONDS",
             "How long in all to wait for a shared core to be calm (default: 2)", 0, 1e9,
             [&](double seconds) { given.planning.patience = seconds; });
    accuracy& wanted = given.planning.wanted;
    add_fraction(plan, "--alpha", "How much time grows from one point to the next", 10,
                 wanted.alpha);
    add_fraction(plan, "--beta", "Half the width of each point's confidence interval", 1,
                 wanted.beta);
    add_fraction(plan, "--confidence", "The level of those intervals", 0.9999, wanted.confidence);
    plan.add_flag("--force", given.planning.force, "Measure everything again");
    plan.add_flag("-v,--verbose", given.verbose, whole_order);
    plan.footer("The plan goes to EC_PLAN, or else under $XDG_CACHE_HOME/ecbundle.");

    add("report", "Write a page with the plan's curves, crossovers and rejections", report_command)
        .add_option("-o,--output", given.output,
                    "The file to write (default: report.html; - for standard output)");
  }

  /// The exit status if the program should end now, having printed help or a complaint.
  std::optional<int> parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
      return std::nullopt;
    } catch (const CLI::ParseError& failure) {
      if (failure.get_exit_code() != 0 && argc > 1 && app_.get_subcommands().empty()) {
        std::fprintf(stderr, "%s: unknown command '%s'\n%s", app_.get_name().c_str(), argv[1],
                     app_.help().c_str());
        return bad_usage;
      }
      return app_.exit(failure) == 0 ? 0 : bad_usage;
    }
  }

  command_line given;
  /// The one that was named, if it is one of these.
  int (*chosen)(const command_line&) = nullptr;

 private:
  static constexpr const char* whole_order =
      "Show the whole order in each range, and not just the winner";

  CLI::App& add(const char* name, const char* purpose, int (*run)(const command_line&)) {
    CLI::App& command = *app_.add_subcommand(name, purpose);
    command.callback([this, run] { chosen = run; });
    if (take_library_) {
      command
          .add_option("LIBRARY", given.library,
                      "A shared library; loading it runs its initialisers")
          ->required();
    }
    command
        .add_option("--bundle", given.bundles, "Only bundles with this name or id; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command.add_option("--plugin", given.plugins, "Load this extension first; may be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false);
    command.add_flag("--json", given.json, "Print JSON");
    return command;
  }

  void add_verifying(CLI::App& command) {
    verify_options& options = given.planning.verifying;
    add_count(command, "--max-metric",
              "The most that adapters are asked for (default: until calls are slow)",
              [&](std::uint64_t n) { options.max_metric = n; });
    add_count(command, "--seed", "Chooses the inputs that are checked (default: 0)",
              [&](std::uint64_t n) { options.seed = n; });
    command.add_flag(
        "--special-values", options.special_values,
        "Add cases with NaN, infinities, signed zeros, denormals and integer extremes");
    add_real(command, "--timeout", "SECONDS", "When a call counts as hung (default: 10)", 0.1, 1e6,
             [&](double seconds) { options.timeout = std::chrono::duration<double>(seconds); });
  }

  /// 5% can be written 5%, 5 or 0.05.
  static void add_fraction(CLI::App& command, const char* name, const std::string& purpose,
                           double most, double& into) {
    add_value(command, name, "PERCENT", purpose + " (default: " + digits_of(into * 100) + "%)",
              "a percentage from 0.1% to " + digits_of(most * 100) + "%",
              [most, &into](std::string_view text) {
                const bool marked = text.ends_with('%');
                const double value = number_or_nan(text.substr(0, text.size() - (marked ? 1 : 0)));
                into = marked || value >= 1 ? value / 100 : value;
                return into >= 0.001 && into <= most;
              });
  }

  CLI::App& app_;
  bool take_library_;
};

}  // namespace ec::cli
