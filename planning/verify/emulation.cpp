#include "planning/verify/emulation.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <iostream>
#include <sstream>

#include "base/cpu_table.hpp"
#include "base/text.hpp"
#include "dispatch/judge.hpp"

namespace ec::detail::planning {
namespace {

/// The features that qemu 7.2 emulates, each with its name there.
constexpr std::pair<std::string_view, std::string_view> emulated_features[] = {
    {"sse2", "sse2"},     {"sse3", "pni"},    {"ssse3", "ssse3"},   {"sse4_1", "sse4.1"},
    {"sse4_2", "sse4.2"}, {"sse4a", "sse4a"}, {"popcnt", "popcnt"}, {"lzcnt", "abm"},
    {"movbe", "movbe"},   {"cx16", "cx16"},   {"sahf", "lahf_lm"},  {"bmi", "bmi1"},
    {"bmi2", "bmi2"},     {"adx", "adx"},     {"rdrnd", "rdrand"},  {"pclmul", "pclmulqdq"},
    {"aes", "aes"},       {"xsave", "xsave"}, {"avx", "avx"},       {"f16c", "f16c"},
    {"fma", "fma"},       {"avx2", "avx2"},   {"vaes", "vaes"}};

constexpr std::string_view reply_mark = "emulated ";

using feature_set = std::set<std::string_view>;

/// Takes this CPU's features away one by one, where the clauses allow that. It asks them
/// by changing what `ec::cpu` says, which no other thread is reading.
feature_set least_features(std::span<const clause_record> clauses, std::string_view baseline) {
  feature_set present;
  for (const feature_info& each : cpu_table) {
    if (cpu_feature(each.id)) present.insert(each.name);
  }
  const auto pretend = [](const feature_set& features) {
    for (const feature_info& each : cpu_table)
      cpu_states[static_cast<std::size_t>(each.id)] = features.contains(each.name) ? 1 : -1;
  };
  const auto is_present = [](const feature_info& each) -> bool { return cpu_feature(each.id); };
  const auto holds = [](const clause_record& clause) {
    return clause.kind != clause_class::configuration || clause.test(nullptr, nullptr);
  };
  feature_set kept = present;
  for (const std::string_view name : present) {
    feature_set fewer = kept;
    std::erase_if(fewer, [&](std::string_view other) {
      return !with_foundations(*find_feature(other),
                               [&](const feature_info& each) { return each.name != name; });
    });
    pretend(fewer);
    if (name != "sse2" && all_features(baseline, is_present) && std::ranges::all_of(clauses, holds))
      kept = std::move(fewer);
  }
  pretend(present);
  std::erase_if(kept, [](std::string_view name) { return name.starts_with("x86_64_v"); });
  return kept;
}

/// For qemu's -cpu. Nothing if it lacks one of them.
std::optional<std::string> model_with(const feature_set& features) {
  std::string model = "qemu64,check=off";
  std::size_t found = 0;
  for (const auto& [ours, theirs] : emulated_features) {
    found += features.count(ours);
    model += fmt::format(",{}={}", theirs, features.contains(ours) ? "on" : "off");
  }
  return found == features.size() ? std::optional(model) : std::nullopt;
}

struct request {
  std::size_t subject;
  std::size_t variant;
  std::size_t adapter;
  std::uint64_t size;
  std::uint64_t seed;
};

struct reply {
  result outcome = result::no_inputs;
  stage at = stage::adapter;
  std::string text{};
};

/// The smallest case, and the largest quick ones up to a few sizes, which have loops and tails.
void add_requests(const survey& taken, request model, std::vector<request>& into) {
  constexpr double quick = 5e-3;
  std::set<const test_case*> chosen;
  for (const std::uint64_t limit : {0U, 67U, 1100U, 5000U}) {
    const test_case* best = nullptr;
    for (const test_case& each : taken.cases) {
      const bool suits = each.has_answer && each.admits[model.variant] && each.seconds < quick &&
                         each.how.values == special::none && each.how.shared == nullptr;
      if (suits && (best == nullptr || each.size <= limit)) best = &each;
    }
    if (best == nullptr || !chosen.insert(best).second) continue;
    model.size = best->size;
    model.seed = best->seed;
    into.push_back(model);
  }
}

/// Threads are fine, but no driver or compiler would be quick enough there.
bool is_for_the_cpu(const variant_record& variant) {
  return !variant.may_decline || !variant.clauses.has(clause_class::resource);
}

class emulator {
 public:
  emulator(const words& again, double timeout) : again_(again), timeout_(timeout) {}

  /// One for each request; or fewer, and a note.
  std::vector<reply> run(const std::string& model, const std::vector<request>& requests) {
    std::string lines;
    for (const auto& [subject, variant, adapter, size, seed] : requests)
      lines += fmt::format("{} {} {} {} {}\n", subject, variant, adapter, size, seed);
    const process_result said = start(model, lines, requests.size());
    std::vector<reply> replies;
    for (const std::string& line : split(said.out, "\n")) {
      if (!line.starts_with(reply_mark)) continue;
      std::istringstream fields(line.substr(reply_mark.size()));
      fields.imbue(std::locale::classic());  // In some, a blank marks thousands.
      int outcome = 0;
      int at = 0;
      std::string text;
      std::getline(fields >> outcome >> at >> std::ws, text);
      replies.push_back({static_cast<result>(outcome), static_cast<stage>(at), text});
    }
    if (replies.size() < requests.size()) {
      const words complaints = split(said.err, "\n");
      notes.insert(
          "some variants were not run on older CPUs, since this program failed under qemu" +
          (complaints.empty() ? "" : ": " + printable(complaints.back())));
    }
    return replies;
  }

  /// The least level at which this program starts. The C library of some systems asks for one.
  std::string least_level() {
    for (const char* level : {"sse2", "x86_64_v2", "x86_64_v3"}) {
      const auto model = model_with(least_features({}, level));
      if (model && start(*model, "", 0).succeeded) return level;
    }
    return "sse2";
  }

  std::set<std::string> notes;

 private:
  process_result start(const std::string& model, const std::string& input, std::size_t cases) {
    // That variable would name this machine's CPU to OpenBLAS.
    words command{"env", "-u", "OPENBLAS_CORETYPE", "timeout", "--foreground", "--signal=KILL"};
    command.push_back(fmt::format("{:.0f}", (6 * timeout_) + static_cast<double>(cases)));
    command.insert(command.end(), {"qemu-x86_64", "-cpu", model});
    command.insert(command.end(), again_.begin(), again_.end());
    return run_program(command, ".", input).value_or(process_result{});
  }

  const words& again_;
  double timeout_;
};

/// Empty if it can be done.
std::string why_not() {
  if (!ec::cpu.sse2) return "that is done only on x86-64";
  if (dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr)
    return "a sanitizer does not run under qemu";
  const auto said = run_program({"qemu-x86_64", "--version"}, ".");
  return said && said->succeeded ? "" : "qemu-x86_64 is not installed (it is in qemu-user)";
}

using request_map = std::map<feature_set, std::vector<request>>;

request_map requests_by_cpu(verifier& verifying, std::deque<subject>& subjects,
                            const std::string& level) {
  request_map all;
  for (std::size_t s = 0; s < subjects.size(); ++s) {
    const subject& of = subjects[s];
    const verification so_far = verifying.result_of(of);
    for (std::size_t v = 0; v < so_far.variants.size(); ++v) {
      const variant_record& variant = *of.variant(v).record;
      if (so_far.variants[v].finding != finding::passed || !is_for_the_cpu(variant) ||
          is_generator(variant))
        continue;
      const feature_set features =
          least_features(variant.clauses, level + "," + of.planning->baseline);
      const auto adapters = of.adapters_of(v);
      for (std::size_t a = 0; a < adapters.size(); ++a)
        add_requests(verifying.survey_of(of, *adapters[a]), {s, v, a, 0, 0}, all[features]);
    }
  }
  return all;
}

}  // namespace

std::set<std::string> check_on_least_cpus(verifier& verifying, std::deque<subject>& subjects,
                                          const words& again, double timeout) {
  if (const std::string why = why_not(); !why.empty())
    return {"no variant was run on an older CPU: " + why};
  emulator qemu(again, timeout);
  const std::string level = qemu.least_level();
  if (level != "sse2")
    qemu.notes.insert("no variant was run below " + level + ", since this program needs that");
  std::set<std::pair<std::size_t, std::size_t>> blamed;
  for (const auto& [features, requests] : requests_by_cpu(verifying, subjects, level)) {
    const auto model = model_with(features);
    if (!model || requests.empty()) continue;
    const std::vector<reply> replies = qemu.run(*model, requests);
    for (std::size_t i = 0; i < replies.size() && i < requests.size(); ++i) {
      const request& asked = requests[i];
      const auto& [outcome, at, text] = replies[i];
      subject& of = subjects[asked.subject];
      const bool is_reference = asked.variant == of.planning->reference;
      const bool is_others_fault = at < (is_reference ? stage::reference : stage::variant);
      if ((outcome != result::wrong && outcome != result::crashed) || is_others_fault ||
          blamed.contains({asked.subject, asked.variant}))
        continue;
      // LZCNT on a CPU that lacks it gives a wrong number. But so might a flaw in the emulator.
      if (!text.starts_with(fmt::format("signal {} ", SIGILL))) {
        const std::vector<reply> control = qemu.run("max", {asked});
        if (control.empty() || control.front().outcome != result::done) continue;
      }
      blamed.emplace(asked.subject, asked.variant);
      verifying.reject(of, {.variant = ec::variant(of.variant(asked.variant)),
                            .finding = outcome == result::wrong ? finding::wrong : finding::crashed,
                            .is_reference = is_reference,
                            .metric = asked.size,
                            .seed = asked.seed,
                            .detail = fmt::format(
                                "{}, on an emulated CPU with only what its clauses ask for ({}); "
                                "it needs more features than that",
                                text, fmt::join(features, ", "))});
    }
  }
  return std::move(qemu.notes);
}

void serve_emulated_cases(std::deque<subject>& subjects, double timeout) {
  std::vector<request> requests;
  for (request next{};
       std::cin >> next.subject >> next.variant >> next.adapter >> next.size >> next.seed;)
    requests.push_back(next);
  sandbox runner(true, timeout);
  for (const request& each : requests) {
    const subject& of = subjects.at(each.subject);
    if (each.variant >= of.size()) throw std::out_of_range("there is no such variant");
    experiment asked{task::check,  of.state,
                     each.variant, of.adapters_of(each.variant).at(each.adapter),
                     each.size,    each.seed};
    // Aligned for any clause, and then misaligned for any prologue.
    asked.how.layouts = each.size < 100 ? thoroughness::few : thoroughness::one_end;
    const observation seen = runner.run(asked);
    fmt::print("\n{}{} {} {}\n", reply_mark, static_cast<int>(seen.outcome),
               static_cast<int>(seen.at), printable(seen.text.str()));
  }
}

}  // namespace ec::detail::planning
