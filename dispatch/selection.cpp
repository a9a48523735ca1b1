// Walks the ranking for a call that the generated `if` chain did not settle.
#include <algorithm>
#include <ec/detail/selection.hpp>
#include <ec/strategy.hpp>
#include <utility>

#include "dispatch/environment.hpp"
#include "dispatch/judge.hpp"
#include "dispatch/learning.hpp"
#include "dispatch/observers.hpp"
#include "dispatch/strategies.hpp"

namespace ec::detail {
namespace {

/// Those that generators have started, to time the variant that runs in their place.
class stopwatches : immovable {
 public:
  explicit stopwatches(lease& held) : held_(held) {}
  ~stopwatches() {
    while (first_ != nullptr) held_.hold(*std::exchange(first_, first_->next));
  }

  void add(stopwatch* started) {
    if (started != nullptr) started->next = std::exchange(first_, started);
  }

  void name(const variant_state& chosen, const call_order& order) {
    if (first_ == nullptr) return;
    auto& one = static_cast<stopwatch&>(*first_);
    one.ran = &chosen;
    one.held = &held_;
    std::tie(one.key, one.metric) = order.key_and_metric();
  }

 private:
  lease& held_;
  holding* first_ = nullptr;
};

struct cancel_lesson {
  void operator()(lesson* unused) const { unused->cancel(); }
};

}  // namespace

selection::~selection() = default;

selection::turn::turn(selection& choice, arguments args)
    : variant(choice.next(args, held)), choice_(choice) {}

selection::turn::~turn() {
  if (choice_.suspended_ != nullptr) std::exchange(choice_.suspended_, nullptr)->suspended = false;
  if (choice_.observed_ != nullptr) [[unlikely]]
    choice_.end_run();
}

inline const variant_record& selection::next(arguments args, lease& held) {
  const shortcuts* quick = bundle_.quick.load(std::memory_order_acquire);
  if (quick == nullptr || only_ != nullptr || !declines_.empty() || answer_.strategy != nullptr)
    return walk(args, held);
  strategy_frame* scope = scope_for(*bundle_.state.load(std::memory_order_relaxed));
  if (scope == nullptr) return walk(args, held);
  std::string_view name;
  if (const consultation asking(bundle_); !asking.is_nested()) name = scope->choose(*scope, args);
  if (const shortcut* found = quick->steered_to(name, args)) {
    (suspended_ = scope)->suspended = true;
    return *found->record;
  }
  answer_ = {name, scope_strategy, scope};
  return walk(args, held);
}

[[gnu::noinline]] const variant_record& selection::walk(arguments args, lease& held) {
  bundle_state& bundle = state_of(bundle_);
  const bool trace = environment().trace;
  if (bundle_.detoured.load(std::memory_order_relaxed)) note_detour(bundle);

  // Reasons are gathered only when they are wanted: for a trace, or by a second walk after the
  // first has found nothing. That walk may succeed, if a resource has come free meanwhile.
  // A call waits for a generator only if it names it, or has nothing else.
  urgency asked = only_ != nullptr ? urgency::demand : urgency::call;
  stopwatches started(held);
  for (bool wordy = trace;; wordy = true) {
    bool could_wait = false;
    explanation account;
    std::string refusal;
    const candidate* chosen = nullptr;
    call_order order(current_ranking(bundle), args, only_ == nullptr, answer_);
    const bool is_plain =
        only_ == nullptr && declines_.empty() && asked == urgency::call && wordy == trace;
    std::unique_ptr<lesson, cancel_lesson> timed(
        is_plain && order.may_have_lesson() ? order.begin_lesson() : nullptr);
    for (const candidate& tried : order) {
      const variant_record* variant = tried.variant->record;
      if (only_ != nullptr && variant != only_) continue;
      judgement judged{outcome::declined};
      if (const auto past = std::ranges::find(declines_, variant, &decline::variant);
          past == declines_.end()) {
        held.why = wordy ? &refusal : nullptr;
        judged = judge(tried, args, held, bounds_, asked);
        could_wait = could_wait || judged.is_put_off;
        started.add(judged.started);
        held.why = nullptr;
      } else if (wordy) {
        refusal = past->why;
      }
      if (wordy) {
        add_verdict(account, word(tried, judged, std::exchange(refusal, {})), tried, order, held);
      }
      if (judged.result == outcome::applicable) {
        if (wordy) account.verdicts.back().outcome = outcome::selected;
        if (wordy && timed && timed->trial != nullptr && *timed->trial == tried) {
          std::string& note = account.verdicts.back().note;
          note.insert(0, note.empty() ? "on trial" : "on trial; ");
        }
        chosen = &tried;
        break;
      }
    }
    if (wordy) {
      account.bundle = bundle.id;
      account.plan_problem = current_ranking(bundle).plan_problem();
    }
    if (trace) print_line(account.str());
    if (chosen != nullptr) {
      begin_run(*chosen->variant, args, order.scope);
      if (!timed) started.name(*chosen->variant, order);
      if (timed) timed.release()->start(*chosen, held);
      return *chosen->variant->record;
    }
    if (could_wait) {
      asked = urgency::demand;
    } else if (wordy) {
      throw no_variant(account.str());
    }
  }
}

void selection::begin_run(const variant_state& chosen, arguments args, strategy_frame* steering) {
  if (announce_run(chosen)) {
    const planning_record* planning = bundle_.planning;
    if (planning != nullptr && planning->metric.value != nullptr)
      metric_ = planning->metric.value(args);
    observed_ = &chosen;
    exceptions_ = std::uncaught_exceptions();
    start_ = std::chrono::steady_clock::now();
  }
  suspended_ = steering;
  if (suspended_ != nullptr) suspended_->suspended = true;
}

[[gnu::noinline]] void selection::end_run() noexcept {
  const variant_state* ran = std::exchange(observed_, nullptr);
  const auto duration = std::chrono::steady_clock::now() - start_;
  const bool declined = !declines_.empty() && declines_.back().variant == ran->record;
  report_run({any_bundle(state_of(bundle_)), variant(*ran), metric_, start_, duration,
              std::uncaught_exceptions() > exceptions_ ? ending::threw
              : declined                               ? ending::declined
                                                       : ending::returned});
}

[[gnu::noinline]] void selection::note_decline(const variant_record& variant, const declined& why) {
  declines_.push_back({&variant, why.what()});
  const std::scoped_lock lock(runtime_mutex());
  for (const variant_state& each : state_of(bundle_).variants) {
    if (each.record != &variant) continue;
    each.last_decline = why.what();
    ++std::atomic_ref(each.declines);
  }
}

[[gnu::flatten]] void run_erased(bundle_record& bundle, arguments args, erased_call call,
                                 void* result) {
  for (selection choice(bundle);;) {
    selection::turn now(choice, args);
    try {
      return call(now.variant, now.held, args, result);
    } catch (const declined& why) {
      if (!now.variant.may_decline) throw;
      choice.note_decline(now.variant, why);
    }
  }
}

}  // namespace ec::detail
