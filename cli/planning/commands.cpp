#include "cli/planning/commands.hpp"

#include <fmt/format.h>

#include <ec/plugin.hpp>
#include <filesystem>

#include "base/files/file.hpp"
#include "base/text.hpp"
#include "cli/planning/results.hpp"
#include "cli/planning/terminal.hpp"
#include "dispatch/environment.hpp"
#include "planning/report/page.hpp"
#include "planning/verify/emulation.hpp"

namespace ec::cli {
namespace {

namespace fs = std::filesystem;

std::vector<any_bundle> chosen_bundles(const command_line& given) {
  for (const std::string& plugin : given.plugins) load_plugin(plugin);
  std::vector<any_bundle> loaded = bundles();
  if (loaded.empty()) {
    throw std::runtime_error(
        fmt::format("'{}' has no bundles; is the generated file among its sources, and "
                    "is it linked with the shared ecbundle runtime?",
                    given.library));
  }
  const auto means = [](const std::string& name, const any_bundle& each) {
    return names(name, each.name()) || names(name, without_arguments(each.name())) ||
           name == each.id();
  };
  for (const std::string& name : given.bundles) {
    if (std::ranges::any_of(loaded, [&](const any_bundle& each) { return means(name, each); }))
      continue;
    std::vector<std::string> known;
    for (const any_bundle& each : loaded) known.push_back(each.name());
    throw std::runtime_error(
        fmt::format("'{}' has no bundle '{}'{}", given.library, name, suggestion(name, known)));
  }
  std::erase_if(loaded, [&](const any_bundle& each) {
    return !given.bundles.empty() &&
           std::ranges::none_of(given.bundles,
                                [&](const std::string& name) { return means(name, each); });
  });
  return loaded;
}

/// They start with no plan, so that nothing stays rejected, and no stored plan draws a warning.
std::deque<subject> chosen_subjects(const command_line& given) {
  const std::vector<any_bundle> chosen = chosen_bundles(given);
  for (const any_bundle& each : chosen) {
    if (each.state().record->planning != nullptr) install_plan(each.state(), {});
  }
  std::deque<subject> subjects(chosen.begin(), chosen.end());
  return subjects;
}

std::vector<plan_view> stored_plans(const command_line& given) {
  std::vector<plan_view> plans;
  for (const any_bundle& each : chosen_bundles(given))
    plans.emplace_back(each, find_plan(*each.state().record));
  return plans;
}

/// With nothing to run, passing would be a lie.
bool complain_if_no_adapter(const command_line& given, const std::deque<subject>& subjects) {
  if (std::ranges::any_of(subjects, &subject::has_adapter)) return false;
  fmt::print(stderr,
             "ecbundle: nothing in '{}' can be run: no bundle has an adapter that fits; write an "
             "EC_ADAPTER({})\n",
             given.library, subjects.front().state->name);
  return true;
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || std::strchr("_-./:", c) != nullptr;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

void print_verification(const command_line& given, const std::vector<verification>& results,
                        const std::set<std::string>& notes) {
  std::map<finding, std::size_t> counts;
  std::size_t missed = 0;
  for (const verification& result : results) {
    fmt::print("{}\n", result.str());
    for (const variant_check& each : result.variants) {
      ++counts[each.failed() ? finding::wrong : each.finding];
      missed += each.is_missed ? 1 : 0;
      if (!each.failed()) continue;
      fmt::print("  to repeat {}: {} --bundle {} --metric {} --seed {}{}\n", each.variant.name(),
                 given.is_program ? shell_word(given.library) + " verify"
                                  : "ecbundle verify " + shell_word(given.library),
                 shell_word(result.bundle), each.metric, each.seed,
                 given.planning.verifying.special_values ? " --special-values" : "");
    }
  }
  fmt::print("\n");
  for (const std::string& note : notes) fmt::print("note: {}\n", note);
  fmt::print("{} passed, {} failed, {} unchecked{}\n", counts[finding::passed],
             counts[finding::wrong], counts[finding::unchecked],
             missed == 0 ? "" : fmt::format(", of which {} should have been checked", missed));
}

/// Starts this program anew, with the same bundles, to serve `check_on_least_cpus`.
words emulated_command(const command_line& given) {
  words command{fs::read_symlink("/proc/self/exe"), "verify", "--emulated",
                fmt::format("--timeout={}", given.planning.verifying.timeout.count())};
  for (const std::string& each : given.bundles) command.push_back("--bundle=" + each);
  for (const std::string& each : given.plugins) command.push_back("--plugin=" + each);
  if (!given.is_program) command.push_back(fs::absolute(given.library));
  return command;
}

void write_page(const command_line& given, const std::vector<plan_view>& plans) {
  const std::string page = report_page(fs::path(given.library).filename(), plans);
  if (given.output == "-") return fmt::print("{}", page);
  const auto is_output = [&](const std::string& input) {
    std::error_code ignored;
    return fs::equivalent(input, given.output, ignored);
  };
  if (is_output(given.library) || std::ranges::any_of(plans, [&](const plan_view& each) {
        return is_output(each.source.file);
      })) {
    throw std::runtime_error(
        fmt::format("'{}' is one of the files read; write to another", given.output));
  }
  files::replace_file(given.output, page);
  fmt::print("{}", given.json ? listing_json(plans) : fmt::format("wrote {}\n", given.output));
}

}  // namespace

int list_command(const command_line& given) {
  const std::vector<plan_view> plans = stored_plans(given);
  if (given.json) fmt::print("{}", listing_json(plans));
  for (const plan_view& each : plans) {
    if (!given.json)
      fmt::print("{}{}", &each != plans.data() ? "\n" : "", listing_text(each, given.verbose));
  }
  return 0;
}

int verify_command(const command_line& given) {
  std::deque<subject> subjects = chosen_subjects(given);
  const verify_options& options = given.planning.verifying;
  if (given.is_emulated) return serve_emulated_cases(subjects, options.timeout.count()), 0;
  std::vector<verification> results;
  std::set<std::string> notes;
  {
    terminal screen;
    sandbox runner(true, options.timeout.count());
    verifier verifying(runner, subjects, options, usual_effort(options), true);
    double done = 0;
    std::string doing;
    runner.heartbeat = [&] { screen.show(done / static_cast<double>(subjects.size()), doing); };
    for (subject& each : subjects) {
      for (std::size_t i = 0; i < each.size(); ++i, done += 1 / static_cast<double>(each.size())) {
        doing = "verifying " + each.variant(i).id;
        verifying.check(each, i);
      }
    }
    verifying.settle();
    if (given.emulates) {
      screen.show(1, "verifying on older CPUs");
      notes = check_on_least_cpus(verifying, subjects, emulated_command(given),
                                  options.timeout.count());
    }
    for (const subject& each : subjects) results.push_back(verifying.result_of(each));
  }
  if (!options.special_values) notes.insert(untried_values_note("--special-values"));
  given.json ? fmt::print("{}", verification_json(results, notes))
             : print_verification(given, results, notes);
  return !complain_if_no_adapter(given, subjects) && std::ranges::all_of(results, &verification::ok)
             ? 0
             : problem_found;
}

int plan_command(const command_line& given) {
  if (environment().plan_off)
    throw std::runtime_error(
        "EC_PLAN is 'off', so there is nowhere to write; unset it, or name a file");
  std::deque<subject> subjects = chosen_subjects(given);
  std::vector<planned_bundle> done;
  try {
    terminal screen;
    done = plan_bundles(
        subjects, given.planning,
        {[&](double fraction, const std::string& doing) { screen.show(fraction, doing); },
         [&](const std::string& line) { screen.say(line); }});
  } catch (const interrupted&) {
    fmt::print(stderr,
               "ecbundle: interrupted; what has been measured is saved, and the next run goes on "
               "from there\n");
    throw;
  }
  std::vector<plan_view> plans;
  bool fine = true;
  for (const planned_bundle& each : done) {
    plans.emplace_back(any_bundle(*each.of->state), each.of->can_be_planned()
                                                        ? plan_search{each.file, each.of->entry, {}}
                                                        : plan_search{});
    if (!given.json)
      fmt::print("{}{}", &each != done.data() ? "\n" : "",
                 planning_text(each, plans.back(), given.verbose));
    fine =
        fine && each.problems.empty() &&
        std::ranges::all_of(each.of->entry.variants, &std::string::empty, &variant_entry::rejected);
  }
  if (given.json) fmt::print("{}", planning_json(done, plans));
  return !complain_if_no_adapter(given, subjects) && fine ? 0 : problem_found;
}

int report_command(const command_line& given) {
  const std::vector<plan_view> plans = stored_plans(given);
  if (std::ranges::none_of(plans,
                           [](const plan_view& each) { return each.source.entry.has_value(); })) {
    const auto telling = std::ranges::max_element(
        plans, {}, [](const plan_view& each) { return each.has_inputs(); });
    throw std::runtime_error(fmt::format("there is no plan to report for {}: {}",
                                         telling->bundle.id(), telling->absence()));
  }
  write_page(given, plans);
  return 0;
}

int guarded(const std::function<int()>& whole) {
  try {
    const int status = whole();
    files::flush_output();
    return status;
  } catch (const interrupted& by) {
    constexpr int by_signal = 128;
    return by_signal + by.signal;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "ecbundle: error: %s\n", failure.what());
    return problem_found;
  }
}

}  // namespace ec::cli
