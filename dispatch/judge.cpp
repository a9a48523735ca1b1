#include "dispatch/judge.hpp"

#include "base/cpu_table.hpp"
#include "base/text.hpp"
#include "dispatch/environment.hpp"
#include "dispatch/watch.hpp"

namespace ec::detail {
namespace {

/// If `clause` is a CPU feature that a variable hides, itself or by its foundations, that variable.
const char* hider_of(std::string_view clause) {
  constexpr std::string_view prefix = "ec::cpu.";
  const feature_info* feature =
      clause.starts_with(prefix) ? find_feature(clause.substr(prefix.size())) : nullptr;
  const char* hider = nullptr;
  if (feature != nullptr) {
    with_foundations(*feature, [&](const feature_info& each) {
      return (hider = environment().hider_of(each.id)) == nullptr;
    });
  }
  return hider;
}

thread_local judgement refusal{outcome::unavailable};

/// `had_some` is set if it fails after some need has been met.
judgement lease_for(std::span<const clause_record> clauses, arguments args, lease& held,
                    bool& had_some) {
  for (const clause_record& clause : clauses) {
    if (clause.kind == clause_class::resource && !clause.test(args, &held)) {
      had_some = !held.shares.empty() || held.cores != nullptr;
      held.release();
      refusal.clause = &clause;
      return std::exchange(refusal, {outcome::unavailable});
    }
  }
  return {outcome::applicable};
}

}  // namespace

void put_off(stopwatch* started) { refusal = {outcome::unavailable, nullptr, true, started}; }

judgement judge(const candidate& tried, arguments args, lease& held, const lease_bounds* instead,
                urgency asked) {
  if (tried.variant->disabled) return {outcome::disabled};
  if (tried.rejection != nullptr) return {outcome::rejected};
  const auto clauses = tried.variant->record->clauses;
  for (const clause_record& clause : clauses) {
    if (&clause == tried.unmet ||
        (clause.kind == clause_class::input && !clause.test(args, nullptr))) {
      return {outcome::unsatisfied, &clause};
    }
  }
  held.asked = asked;
  held.bounds = instead != nullptr ? instead : tried.bounds ? &*tried.bounds : nullptr;
  bool had_some = false;
  const judgement judged = lease_for(clauses, args, held, had_some);
  if (!had_some || held.is_dry || judged.is_put_off) return judged;
  // Two calls may each have had a part of what both need. Taking turns, one of them gets it all.
  const quiet_attempt in_turn;
  return lease_for(clauses, args, held, had_some);
}

verdict word(const candidate& tried, judgement judged, std::string note) {
  verdict said{variant(*tried.variant),
               judged.result,
               {},
               tried.variant->record->source.where,
               std::move(note)};
  if (judged.clause != nullptr) {
    said.clause = judged.clause->text;
    said.where.line += static_cast<unsigned>(judged.clause->line);
    if (const char* by = hider_of(said.clause)) said.note = std::string("hidden by ") + by;
  } else if (judged.result == outcome::rejected) {
    said.note = *tried.rejection;
  } else if (judged.result == outcome::applicable && tried.variant->preferred) {
    said.note = "named in EC_PREFER";
  }
  return said;
}

void add_verdict(explanation& account, verdict said, const candidate& tried,
                 const call_order& order, const lease& held) {
  const bool runs = said.outcome == outcome::applicable;
  if (tried.variant == order.steered.variant && !tried.variant->preferred) {
    said.note += (said.note.empty() ? "" : "; ") +
                 ("named by the strategy " + std::string(order.steered.strategy));
  }
  if (const auto expected = runs ? order.time_of(*tried.variant, held) : std::nullopt) {
    const auto [seconds, calls] = *expected;
    said.note += (said.note.empty() ? "" : "; ") +
                 (calls == 0 ? "planned at " + duration_text(seconds)
                             : "learned at " + duration_text(seconds) + ", from " +
                                   digits_of(calls) + (calls == 1 ? " call" : " calls"));
  }
  std::erase_if(account.verdicts, [&](const verdict& old) { return old.variant == said.variant; });
  account.verdicts.push_back(std::move(said));
}

}  // namespace ec::detail
