#include "planning/verify/verifier.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "base/text.hpp"
#include "planning/runtime/loaded.hpp"

namespace ec::detail::planning {

effort usual_effort(const verify_options& options) {
  const double too_slow = options.timeout.count() / (options.max_metric ? 5 : 10);
  return {std::min(0.02, too_slow / 4), too_slow};
}

std::string untried_values_note(std::string_view option) {
  return fmt::format(
      "NaN, infinities, signed zeros, denormals and integer extremes were tried only if an adapter "
      "made them; {} adds them",
      option);
}

void note_failure(const experiment& asked, const observation& seen, variant_check& into) {
  into.finding = seen.outcome == result::wrong  ? finding::wrong
                 : seen.outcome == result::hung ? finding::hung
                                                : finding::crashed;
  into.metric = asked.size;
  into.seed = asked.seed;
  into.detail = printable(failure_text(asked, seen));
  if (const std::string device = seen.device.str(); !device.empty()) {
    into.detail += fmt::format(" (on {})", device);
  } else if (seen.cores != 0) {
    into.detail += fmt::format(" (on {} core{})", seen.cores, seen.cores == 1 ? "" : "s");
  }
}

verifier::verifier(sandbox& runner, std::deque<subject>& subjects, const verify_options& options,
                   effort limits, bool enforce)
    : runner_(runner), subjects_(subjects), options_(options), limits_(limits), enforce_(enforce) {}

const survey& verifier::survey_of(const subject& of, const adapter_record& adapter) {
  const std::pair key(&of, &adapter);
  if (!surveys_.contains(key))
    surveys_.emplace(key, take_survey(runner_, of, adapter, options_, limits_));
  return surveys_.at(key);
}

void verifier::run_cases(const survey& cases, const adapter_record& adapter, examination& into) {
  variant_check& found = into.found;
  std::vector<resource_set> sets;
  cost_model history;
  const double start = runner_.elapsed();
  for (const test_case& each : cases.cases) {
    if (!each.admits[into.variant] || !each.has_answer) continue;
    if (history.foresee(static_cast<double>(each.size)) > limits_.too_slow) break;
    const bool hurried = is_hurried(each.size, history, runner_.elapsed() - start, limits_);
    if (hurried && !each.essential && !options_.metric) continue;
    // Each set in turn; and all of them where it matters most, or if this case is the only one.
    const bool on_all = options_.metric || cases.boundaries[into.variant].contains(each.size);
    if (constexpr std::size_t enough = 3;
        !on_all && found.cases >= enough && std::max(each.seconds, history.latest()) > limits_.dear)
      continue;
    for (std::size_t turn = 0; turn == 0 || (on_all && turn < sets.size()); ++turn) {
      experiment asked{task::check, into.of->state, into.variant, &adapter, each.size, each.seed};
      asked.how = each.how;
      // A device works on copies, so the host's layout is little to it.
      const bool is_on_device = !sets.empty() && !sets.front().device.empty();
      if (asked.how.layouts != thoroughness::as_made && !options_.metric &&
          (is_on_device || history.latest() > limits_.slow / 20))
        asked.how.layouts = thoroughness::one_end;
      if (!sets.empty()) ask_for(sets[(on_all ? turn : found.cases) % sets.size()], asked);
      const observation seen = run_and_note(runner_, asked, history);
      if (seen.calls_bundles) note_calls(seen, into.of->entry.variants[into.variant].calls);
      if (seen.failed()) {
        note_failure(asked, seen, found);
        for (const variant_state* callee : seen.callees) {
          if (callee != nullptr) into.callees.insert(callee->id);
        }
        return;
      }
      if (seen.outcome != result::done) {
        if (seen.outcome == result::unjudged || !found.is_missed)
          found.detail = printable(seen.text.str());
        found.is_missed = found.is_missed || seen.outcome == result::unjudged;
        into.was_tried = true;
        continue;
      }
      if (sets.empty()) sets = runner_.resource_sets(seen);
      ++found.cases;
      found.metric = std::max(found.metric, each.size);
    }
  }
}

void verifier::explain_absence(const survey& cases, const adapter_record& adapter,
                               examination& into) {
  variant_check& found = into.found;
  experiment probe{task::lease, into.of->state, into.variant, &adapter};
  const auto admitted = std::ranges::find_if(
      cases.cases, [&](const test_case& each) { return each.admits[into.variant]; });
  bool is_past_limit = false;
  if (admitted != cases.cases.end()) {
    found.detail = printable(cases.gap);
    if (found.detail.empty()) found.detail = "it is too slow; raise the timeout";
    probe.size = admitted->size;
    probe.seed = admitted->seed;
  } else if (cases.cases.empty()) {
    found.detail = printable(cases.gap);
  } else {
    found.detail =
        fmt::format("no input up to metric {} meets its clauses: {}", cases.cases.back().size,
                    fmt::join(found.variant.requirements(), ", "));
    // Whoever has set a limit does not expect the variants for larger inputs.
    if (options_.metric) return;
    probe.size = cases.cases.back().size;
    is_past_limit = reach_past(probe) && options_.max_metric;
  }
  if (!cases.problem.empty()) found.detail = "there is a problem with the adapter or the reference";
  if (is_past_limit) return;
  const observation seen = runner_.run(probe);
  if (seen.outcome == result::unavailable) found.detail = printable(seen.text.str());
  found.is_missed = found.is_missed || seen.outcome != result::unavailable;
}

bool verifier::reach_past(experiment& probe) {
  constexpr double patience = 0.05;
  const std::uint64_t limit = probe.size;
  // With each draw a key, or a shape, may be another.
  for (std::uint64_t size = std::bit_ceil(limit + 1); size <= default_max_metric; size *= 2) {
    for (probe.size = size, probe.seed = 0; probe.seed < 4; ++probe.seed) {
      const observation seen = runner_.run(probe);
      if (seen.outcome == result::done || seen.outcome == result::unavailable) return true;
      if (seen.adapter_seconds < patience && !seen.failed()) continue;
      probe.size = limit;
      const auto landmarks = step_for(*probe.bundle, probe.variant).variant->planning->landmarks;
      return !landmarks.empty() && landmarks.back() > size;
    }
  }
  probe.size = limit;
  return false;
}

verifier::examination verifier::examine(subject& of, std::size_t variant) {
  examination done{&of, variant, {ec::variant(of.variant(variant))}, {}, rejected_.size()};
  variant_check& found = done.found;
  found.is_reference = of.planning != nullptr && of.planning->reference == variant;
  found.detail = of.why_closed(variant);
  if (found.detail.empty() && of.adapters_of(variant).empty()) {
    found.detail = "it has no adapter";
    // One of them would only have been the standard for the others.
    found.is_missed = of.planning != nullptr ? !found.is_reference : variant + 1 != of.size();
  }
  const auto adapters =
      found.detail.empty() ? of.adapters_of(variant) : decltype(of.adapters_of(0))();
  for (const adapter_record* adapter : adapters) {
    const survey& cases = survey_of(of, *adapter);
    if (found.is_reference) {  // The survey has run it.
      for (const test_case& each : cases.cases) {
        found.cases += each.has_answer ? 1 : 0;
        if (each.has_answer) found.metric = std::max(found.metric, each.size);
      }
      of.entry.variants[variant].calls = cases.reference_calls;
    } else {
      run_cases(cases, *adapter, done);
    }
    if (found.failed()) break;
  }
  if (found.cases == 0 && !found.failed() && !done.was_tried) {
    // It is enough if it would be reached through one of them.
    for (const adapter_record* adapter : adapters) {
      found.is_missed = false;
      explain_absence(survey_of(of, *adapter), *adapter, done);
      if (!found.is_missed) break;
    }
  }
  if (found.cases != 0 && !found.failed()) {
    found.finding = finding::passed;
    found.detail.clear();
  }
  found.is_missed =
      found.finding == finding::unchecked && (found.is_missed || options_.require_all);
  return done;
}

void verifier::check(subject& of, std::size_t variant) {
  examination done = examine(of, variant);
  if (done.callees.empty() || !enforce_) return conclude(done);
  suspects_.push_back(std::move(done));
}

void verifier::settle() {
  while (!suspects_.empty()) {
    // The innermost first: one that has called no other suspect.
    auto next = std::ranges::find_if(suspects_, [&](const examination& each) {
      return std::ranges::none_of(suspects_, [&](const examination& other) {
        const std::string& id = other.found.variant.id();
        return id != each.found.variant.id() && each.callees.contains(id);
      });
    });
    if (next == suspects_.end()) next = suspects_.begin();
    const examination suspect = std::move(*next);
    suspects_.erase(next);
    const auto called = [&](const std::string& id) { return suspect.callees.contains(id); };
    if (std::ranges::any_of(std::span(rejected_).subspan(suspect.rejections), called)) {
      check(*suspect.of, suspect.variant);
    } else {
      conclude(suspect);
    }
  }
}

void verifier::conclude(const examination& done) {
  if (done.found.failed() && enforce_) return reject(*done.of, done.found);
  verdicts_.insert_or_assign({done.of, done.variant}, done.found);
  if (on_verdict) on_verdict(*done.of, done.variant, done.found);
}

void verifier::reject(subject& of, const variant_check& failed) {
  rejected_.push_back(failed.variant.id());
  for (subject& each : subjects_) {
    for (std::size_t i = 0; i < each.size() && each.planning != nullptr; ++i) {
      if (each.variant(i).id != failed.variant.id()) continue;
      each.entry.variants[i].rejected =
          failed.reason() + (&each == &of ? "" : fmt::format(" (through {})", of.state->name));
      install_plan(*each.state, each.entry);
      if (&each == &of) verdicts_.insert_or_assign({&of, i}, failed);
      if (on_verdict) on_verdict(each, i, failed);
    }
  }
  runner_.dismiss_all();
}

verification verifier::result_of(const subject& of) const {
  verification result{of.state->id, {}, helper_problems(of)};
  for (const auto& [key, verdict] : verdicts_) {
    if (key.first == &of) result.variants.push_back(verdict);
  }
  for (const auto& [key, taken] : surveys_) {
    if (key.first != &of) continue;
    if (!taken.problem.empty()) result.problems.push_back(printable(taken.problem));
    for (const std::string& note : taken.notes) result.notes.push_back(printable(note));
  }
  return result;
}

}  // namespace ec::detail::planning
