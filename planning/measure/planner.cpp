#include "planning/measure/planner.hpp"

#include <list>

#include "base/clock.hpp"
#include "base/hash.hpp"
#include "dispatch/environment.hpp"
#include "planning/measure/binaries.hpp"
#include "planning/measure/race.hpp"
#include "planning/runtime/files.hpp"
#include "planning/runtime/loaded.hpp"
#include "planning/runtime/meter.hpp"
#include "planning/runtime/store.hpp"
#include "planning/sandbox/crowding.hpp"

namespace ec::detail::planning {
namespace {

/// How much of the progress bar, and of a budget, goes to verifying.
constexpr double verifying_share = 0.35;
/// `kill -9` loses at most this many seconds of measurements.
constexpr double saving_interval = 0.5;
constexpr int most_passes = 3;

struct job {
  subject* of;
  planned_bundle result;
  /// The variants to measure, and those whose entries are to be saved.
  std::vector<std::size_t> unsettled{};
  std::set<std::size_t> touched{};
  bool has_news = false;
  std::optional<profiler> measuring{};
};

effort verifying_effort(const plan_options& options, const std::deque<subject>& subjects) {
  effort limits = usual_effort(options.verifying);
  // The winners get a large case once they are known.
  if (!options.verifying.max_metric) limits.dear = 8e-3;
  if (!options.budget) return limits;
  double variants = 0;
  for (const subject& each : subjects)
    variants += each.can_be_planned() ? static_cast<double>(each.size()) + 1 : 0;
  const double each_variant = verifying_share * *options.budget / variants;
  return {std::min(limits.slow, each_variant / 50), std::min(limits.too_slow, each_variant / 2),
          each_variant, limits.dear};
}

class planner {
 public:
  planner(std::deque<subject>& subjects, const plan_options& options, const plan_listener& listener)
      : options_(options),
        listener_(listener),
        runner_(true, options.verifying.timeout.count()),
        verifying_(runner_, subjects, options.verifying, verifying_effort(options, subjects), true),
        patience_left_(options.patience) {
    for (subject& each : subjects) {
      jobs_.push_back({&each, {&each, each.can_be_planned() ? plan_path(each.record()) : ""}});
    }
    runner_.heartbeat = [this] { heartbeat(); };
    verifying_.on_verdict = [this](subject& of, std::size_t variant, const variant_check& verdict) {
      record_verdict(*find_entry(jobs_, &of, &job::of), variant, verdict);
    };
  }

  std::vector<planned_bundle> run() {
    load();
    try {
      runner_.inventory();
      verify_all();
      measure_all();
    } catch (...) {
      save();
      throw;
    }
    save();
    std::vector<planned_bundle> results;
    for (job& each : jobs_) {
      each.result.problems = verifying_.result_of(*each.of).problems;
      for (std::size_t i = 0; i < each.of->size(); ++i) {
        each.result.new_samples.push_back(each.measuring ? each.measuring->samples_taken(i) : 0);
      }
      each.result.crowded = each.measuring && each.measuring->was_crowded();
      results.push_back(each.result);
    }
    return results;
  }

 private:
  [[nodiscard]] double time_left() const {
    return options_.budget.value_or(INFINITY) - runner_.elapsed();
  }

  void load() {
    std::map<std::string, std::vector<bundle_entry>> files;
    for (job& each : jobs_) {
      if (!each.of->can_be_planned()) continue;
      const std::string& path = each.result.file;
      if (path.empty())
        throw std::runtime_error(
            "there is no cache to write to; set XDG_CACHE_HOME, HOME or EC_PLAN");
      std::string notice;
      if (!files.contains(path))
        files[path] = open_store(path, environment().plan_file.empty(), notice);
      if (!notice.empty()) listener_.notice(notice);
      bundle_entry& entry = each.of->entry;
      entry.meter = the_meter() != nullptr ? the_meter()->unit : "";
      const bundle_entry* stored = find_entry(files[path], entry.id, &bundle_entry::id);
      const bool holds = stored != nullptr && stored->axes == entry.axes &&
                         stored->inputs == entry.inputs && stored->meter == entry.meter;
      for (std::size_t i = 0; i < entry.variants.size() && holds && !options_.force; ++i) {
        const variant_entry* known =
            find_entry(stored->variants, entry.variants[i].name, &variant_entry::name);
        if (known == nullptr || known->code != entry.variants[i].code) continue;
        // Its times may still hold, though something that it could reach has changed.
        const source_record& now = each.of->variant(i).record->source;
        entry.variants[i] = *known;
        entry.variants[i].reach = now.reach;
        if (known->is_about(now)) continue;
        entry.variants[i].verified = 0;
        entry.variants[i].rejected.clear();
      }
      install_plan(*each.of->state, entry);
    }
  }

  void save() {
    std::map<std::string, std::vector<bundle_entry>> files;
    for (job& each : jobs_) {
      if (!std::exchange(each.has_news, false) || each.result.file.empty()) continue;
      if (each.measuring) each.measuring->write_entry();
      const bundle_entry& whole = each.of->entry;
      auto& changed = files[each.result.file].emplace_back(
          bundle_entry{whole.id, whole.axes, whole.inputs, {}, whole.meter});
      for (const std::size_t variant : each.touched)
        changed.variants.push_back(whole.variants[variant]);
    }
    for (const auto& [path, changes] : files) save_entries(path, changes);
  }

  void heartbeat() {
    calm_.take_reading();
    if (active_ != nullptr) active_->has_news = true;
    if (const double start = now(); start > next_save_) {
      save();
      next_save_ = now() + std::max(saving_interval, 20 * (now() - start));
    }
    const double done =
        progress_ + (active_ != nullptr ? step_ * active_->measuring->progress() : 0);
    listener_.progress(std::max(done, options_.budget ? runner_.elapsed() / *options_.budget : 0),
                       doing_);
  }

  /// A verdict stands until a binary changes. A pass is also only as good as the cases that were
  /// tried.
  fingerprint verification_conditions(const subject& of, std::size_t variant) {
    if (!of.entry.variants[variant].rejected.empty()) return hash_of(binaries_);
    return hash_of(binaries_, options_.verifying.special_values,
                   options_.verifying.max_metric.value_or(UINT64_MAX), options_.verifying.seed,
                   options_.budget.value_or(0), runner_.inventory(), of.why_closed(variant));
  }

  fingerprint measuring_conditions(const subject& of, std::size_t variant) {
    const accuracy& wanted = options_.wanted;
    return hash_of(verification_conditions(of, variant), wanted.alpha, wanted.beta,
                   wanted.confidence);
  }

  void record_verdict(job& each, std::size_t variant, const variant_check& verdict) {
    variant_entry& entry = each.of->entry.variants[variant];
    entry.unchecked = verdict.finding == finding::unchecked ? verdict.detail : "";
    // With a problem, it is tried again the next time, and the problem reported again.
    const bool sound = verdict.failed() || verifying_.result_of(*each.of).problems.empty();
    entry.verified = sound ? verification_conditions(*each.of, variant) : 0;
    if (!entry.rejected.empty()) entry.profiles.clear();
    each.touched.insert(variant);
    each.has_news = true;
  }

  std::vector<std::size_t> unverified(job& each) {
    std::vector<std::size_t> due;
    for (std::size_t i = 0; i < each.of->size() && each.of->can_be_planned(); ++i) {
      variant_entry& entry = each.of->entry.variants[i];
      if (entry.verified == verification_conditions(*each.of, i)) continue;
      // One that is wrong stays rejected while it cannot be tried again.
      if (!entry.rejected.empty() && !each.of->why_closed(i).empty()) continue;
      entry.verified = 0;
      entry.outrun = false;
      entry.rejected.clear();
      due.push_back(i);
    }
    return due;
  }

  /// If a combination that has won its race proves wrong, the others race again.
  void verify(job& each, std::vector<std::size_t> due, double step) {
    subject& of = *each.of;
    while (!due.empty()) {
      doing_ = "racing " + of.entry.id;
      const std::set<std::size_t> outrun =
          time_left() > 0 ? outrun_among(due, of, runner_, verifying_) : std::set<std::size_t>();
      bool has_failure = false;
      for (const std::size_t variant : due) {
        if (outrun.contains(variant)) continue;
        progress_ += step;
        doing_ = "verifying " + of.variant(variant).id;
        each.result.complete = each.result.complete && time_left() > 0;
        if (time_left() > 0) verifying_.check(of, variant);
        has_failure = has_failure || (of.variant(variant).record->is_tuned &&
                                      !of.entry.variants[variant].rejected.empty());
      }
      due.assign(outrun.begin(), outrun.end());
      if (!has_failure) break;
    }
    for (const std::size_t variant : due) {
      variant_check lost{ec::variant(of.variant(variant))};
      lost.finding = finding::unchecked;
      lost.detail = "other combinations are faster, so it is tried last";
      record_verdict(each, variant, lost);
      of.entry.variants[variant].outrun = true;
      of.entry.variants[variant].profiles.clear();
    }
  }

  void verify_all() {
    std::vector<std::vector<std::size_t>> due;
    double count = 0;
    for (job& each : jobs_) count += static_cast<double>(due.emplace_back(unverified(each)).size());
    for (auto next = due.begin(); job & each : jobs_)
      verify(each, *next++, verifying_share / count);
    verifying_.settle();
    progress_ = verifying_share;
  }

  /// Those that have variants to measure, each after the bundles that it calls.
  void list_callees_first(job& each, std::set<const job*>& seen, std::vector<job*>& into) {
    if (!each.of->can_be_planned() || !seen.insert(&each).second) return;
    for (std::size_t i = 0; i < each.of->size(); ++i) {
      const variant_entry& entry = each.of->entry.variants[i];
      for (job& other : jobs_) {
        if (std::ranges::count(entry.calls, other.of->entry.id) != 0)
          list_callees_first(other, seen, into);
      }
      // A plan must never promote a variant that could have been checked and was not.
      if (each.touched.contains(i) || entry.verified != 0) {
        if (entry.rejected.empty() && each.of->has_metric(i) &&
            entry.settled != measuring_conditions(*each.of, i)) {
          each.unsettled.push_back(i);
        }
      }
    }
    if (!each.unsettled.empty()) into.push_back(&each);
  }

  void start_measuring(job& each) {
    const inputs_by_key inputs = inputs_to_time(verifying_, *each.of);
    std::vector<timing_series> series;
    for (const std::size_t variant : each.unsettled) {
      each.touched.insert(variant);
      if (!each.of->entry.variants[variant].unchecked.empty()) continue;
      std::ranges::move(series_of(runner_, verifying_, *each.of, variant, inputs),
                        std::back_inserter(series));
    }
    each.measuring.emplace(
        profiling{runner_, verifying_, calm_, options_.wanted, options_.verifying.max_metric},
        *each.of, std::move(series));
    for (const std::size_t variant : each.unsettled) {
      variant_entry& entry = each.of->entry.variants[variant];
      if (entry.binary != binaries_ && !entry.profiles.empty() &&
          each.measuring->spot_check(variant))
        each.result.kept.insert(variant);
      entry.binary = binaries_;
    }
  }

  /// With an equal share of the time left among `sharing` bundles.
  void measure(job& each, std::size_t sharing) {
    active_ = &each;
    const double share = time_left() / static_cast<double>(sharing);
    const double patience = std::min(patience_left_ / static_cast<double>(sharing), share / 4);
    patience_left_ += each.measuring->seconds_waited();
    const bool finished = each.measuring->measure(runner_.elapsed() + share, patience);
    patience_left_ -= each.measuring->seconds_waited();
    each.result.complete = each.result.complete && finished;
    each.has_news = true;
    active_ = nullptr;
  }

  void measure_all() {
    std::vector<job*> due;
    std::set<const job*> seen;
    for (job& each : jobs_) list_callees_first(each, seen, due);
    step_ = (1 - progress_) / static_cast<double>(due.size());
    for (std::size_t i = 0; i < due.size(); ++i, progress_ += step_) {
      doing_ = "measuring " + due[i]->of->entry.id;
      due[i]->result.complete = due[i]->result.complete && time_left() > 0;
      if (time_left() <= 0) continue;
      start_measuring(*due[i]);
      measure(*due[i], due.size() - i);
    }
    step_ = 0;
    std::erase_if(due, [](const job* each) { return !each->measuring; });
    stabilise(due);
    for (job* each : due) {
      if (!each->result.complete) continue;
      for (const std::size_t variant : each->unsettled) {
        each->of->entry.variants[variant].settled =
            each->measuring->may_go_further(variant) ? 0 : measuring_conditions(*each->of, variant);
      }
      each->has_news = true;
    }
  }

  /// A variant that calls bundles is as fast as their plans, which it may in turn have changed.
  void stabilise(const std::vector<job*>& measured) {
    for (int pass = 1;; ++pass) {
      bool changed = false;
      for (job* each : measured) {
        doing_ = "checking again " + each->of->entry.id;
        each->result.complete = each->result.complete && time_left() > 0;
        each->result.stable = !each->result.complete || each->measuring->still_holds();
        if (each->result.stable) continue;
        changed = true;
        measure(*each, 1);
      }
      if (!changed || pass == most_passes) return;
    }
  }

  const plan_options& options_;
  const plan_listener& listener_;
  const fingerprint binaries_ = loaded_binaries();
  sandbox runner_;
  verifier verifying_;
  calm_estimate calm_;
  double patience_left_;
  std::list<job> jobs_;

  job* active_ = nullptr;
  std::string doing_ = "starting";
  double progress_ = 0;
  double step_ = 0;
  double next_save_ = 0;
};

}  // namespace

std::vector<planned_bundle> plan_bundles(std::deque<subject>& subjects, const plan_options& options,
                                         const plan_listener& listener) {
  return planner(subjects, options, listener).run();
}

}  // namespace ec::detail::planning
