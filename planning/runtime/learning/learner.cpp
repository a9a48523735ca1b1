// A learning bundle's calls, by key and by quarter octave of the metric. While a contest looks at
// such a range, its route is empty, so its calls come here. When it has seen enough, the wrapper
// gets the winner's route, until the lookout takes that away for the next look.
#include <cmath>
#include <exception>

#include "dispatch/environment.hpp"
#include "dispatch/learning.hpp"
#include "dispatch/live_routes.hpp"
#include "dispatch/plan.hpp"
#include "planning/runtime/learning/call_timer.hpp"
#include "planning/runtime/learning/contest.hpp"
#include "planning/runtime/learning/lookout.hpp"
#include "planning/runtime/learning/saving.hpp"
#include "planning/runtime/loaded.hpp"
#include "planning/runtime/meter.hpp"

namespace ec::detail::planning {
namespace {

constexpr unsigned range_buckets = 4;
constexpr unsigned range_count = bucket_count / 2 / range_buckets;

/// Beside such a call, the way through the runtime costs nothing, and needs no lookout.
constexpr double long_call = 50e-6;
/// Shorter calls are timed until they add up to this, since a clock is coarse.
constexpr double sample_seconds = 5e-6;
constexpr unsigned most_calls_in_sample = 16;
/// A shorter one is not timed until its variant has run once more, and is warm.
constexpr double cold_call = 500e-6;
/// As much may go to loading and setting up.
constexpr double first_run = 10e-3;
/// Between the timed calls of one range.
constexpr double rare_call = 1e-3;
/// The lookout is not started for fewer calls.
constexpr unsigned many_calls = 256;

constinit std::atomic<bool> has_stopped{false};

/// A negative metric, or NaN, counts as zero.
unsigned range_of(double metric) { return metric > 0 ? metric_bucket(metric) / range_buckets : 0; }

class bundle_learner;
struct key_table;

class range final : public lesson, holding {
 public:
  range(bundle_learner& of, key_table& in, unsigned number) : of_(of), table_(in), number_(number) {
    release = [](holding& ended) noexcept { static_cast<range&>(ended).end(); };
  }

  lesson* begin(double metric, arguments args, const std::vector<candidate>& planned);
  void start(const candidate& chosen, lease& held) noexcept override;
  void cancel() noexcept override;
  /// Under the runtime's lock alone. False if it sleeps on.
  bool wake_if_due(double now);

 private:
  bool choose(arguments args, double now);
  void rest();
  void end() noexcept;
  void take_in(double seconds);

  bundle_learner& of_;
  key_table& table_;
  unsigned number_;
  heat* heat_ = nullptr;

  bool is_looking_ = true;
  /// Another range has found out something.
  bool has_news_ = false;
  std::atomic<double> next_look_{0};
  /// Of the leader's calls.
  double usual_seconds_ = 0;

  /// The sample that is being taken.
  contest::verdict wanted_{};
  bool is_warm_ = false;
  double ended_at_ = 0;
  bool had_gap_ = true;
  unsigned calls_ = 0;
  double seconds_ = 0;
  double metrics_ = 0;

  /// The call that is being timed, whose thread alone has the rest.
  std::atomic<bool> is_timing_{false};
  std::atomic<bool>* on_trial_ = nullptr;
  const variant_state* running_ = nullptr;
  const lease* held_ = nullptr;
  double metric_ = 0;
  int exceptions_ = 0;
  unsigned declines_ = 0;
  call_timer timer_;
};

struct key_table {
  static constexpr unsigned resting = 0x100;

  contest rivals;
  std::size_t index;
  /// For each range, the number of its order; and whether the wrapper has that.
  std::array<std::atomic<std::uint16_t>, range_count> states{};
  /// Added to under both locks.
  std::map<unsigned, range> ranges{};
};

class bundle_learner final : public learner, public sleeper {
 public:
  explicit bundle_learner(const ranking& of)
      : ranked(of),
        bundle(const_cast<bundle_state&>(*of.usual.front().variant->bundle)),
        seen(experience::of(bundle)),
        has_metric(bundle.record->planning != nullptr &&
                   bundle.record->planning->metric.value != nullptr),
        routes(of,
               bundle.record->planning != nullptr && bundle.record->planning->key.value != nullptr
                   ? max_plan_keys
                   : 0) {}

  [[nodiscard]] const std::vector<candidate>* order_at(double key, double metric) const override {
    return routes.order(static_cast<std::uint8_t>(state_at(key, metric)));
  }

  [[nodiscard]] bool is_resting_at(double key, double metric) const override {
    return (state_at(key, metric) & key_table::resting) != 0;
  }

  lesson* begin(double key, double metric, arguments args,
                const std::vector<candidate>& planned) override {
    if (is_resting_at(key, metric)) return nullptr;
    const experience::access locked(seen, false);
    key_table* const table = locked ? table_for(key) : nullptr;
    if (table == nullptr) return nullptr;
    const unsigned number = range_of(metric);
    auto found = table->ranges.find(number);
    if (found == table->ranges.end()) {
      const std::scoped_lock lock(runtime_mutex());
      found = table->ranges.try_emplace(number, *this, *table, number).first;
    }
    return found->second.begin(metric > 0 ? metric : 0, args, planned);
  }

  void publish(const bundle_record& to) const override { routes.publish(to); }

  bool wake_what_is_due(double now) override {
    bool has_more = false;
    for (key_table* table : tables_) {
      if (table == nullptr) break;
      for (auto& [number, each] : table->ranges) has_more = !each.wake_if_due(now) || has_more;
    }
    return has_more;
  }

  /// Needs the runtime's lock.
  void set_route(const key_table& table, unsigned range, std::uint8_t number) {
    routes.set(table.index, range * range_buckets, range_buckets, number);
    if (!has_metric) publish_ranking(bundle);
  }

  const ranking& ranked;
  bundle_state& bundle;
  experience& seen;
  const bool has_metric;
  live_routes routes;
  /// Since one last asked for the lookout.
  unsigned resting_calls = 0;

 private:
  [[nodiscard]] unsigned state_at(double key, double metric) const {
    for (const auto& each : tables_) {
      const key_table* table = each.load(std::memory_order_acquire);
      if (table == nullptr) return 0;
      if (table->rivals.key == key)
        return table->states[range_of(metric)].load(std::memory_order_acquire);
    }
    return key_table::resting;
  }

  key_table* table_for(double key) {
    for (std::size_t i = 0; i < tables_.size() && std::isfinite(key); ++i) {
      if (tables_[i] == nullptr) {
        tables_[i] = new key_table{{ranked, seen, key, now()}, i};
        routes.add_key(i, key);
      }
      if (tables_[i].load()->rivals.key == key) return tables_[i];
    }
    return nullptr;
  }

  std::array<std::atomic<key_table*>, max_plan_keys> tables_{};
};

lesson* range::begin(double metric, arguments args, const std::vector<candidate>& planned) {
  if (is_timing_.load(std::memory_order_acquire)) return nullptr;
  if (!wanted_.next) {
    const double time = now();
    heat_ = &table_.rivals.heat_at(number_, metric, planned, time);
    if (!is_looking_ && time >= next_look_) {
      is_looking_ = true;
      contest::look_again(*heat_);
    }
    is_looking_ = is_looking_ || std::exchange(has_news_, false);
    if (!is_looking_ || !choose(args, time)) {
      if (!is_looking_) rest();
      return nullptr;
    }
  }
  contender& next = table_.rivals.contenders[*wanted_.next];
  on_trial_ = wanted_.is_trial && wanted_.seconds > long_call ? &next.is_on_trial : nullptr;
  if (on_trial_ != nullptr && on_trial_->exchange(true)) return nullptr;
  trial = wanted_.is_trial ? &next.step : nullptr;
  metric_ = metric;
  is_timing_.store(true, std::memory_order_relaxed);
  return this;
}

/// Whether there is anything to time.
bool range::choose(arguments args, double now) {
  const contest& rivals = table_.rivals;
  const auto leader = heat_->leader;
  wanted_ = table_.rivals.judge(*heat_, args, now);
  is_warm_ = false;
  seconds_ = metrics_ = calls_ = 0;
  is_looking_ = wanted_.next || wanted_.is_unsuitable;
  if (!is_looking_) {
    // The more ranges there are, the more a look at them all costs.
    if (now >= next_look_)
      next_look_ = now + (0.1 * (1 + (static_cast<double>(rivals.heats()) / 32)));
    usual_seconds_ = wanted_.seconds;
  }
  if (!is_looking_ || heat_->leader != leader) {
    constexpr std::size_t usual_depth = 3;
    const std::vector<candidate> order = rivals.order_of(*heat_, usual_depth);
    std::atomic<std::uint16_t>& state = table_.states[number_];
    const std::vector<candidate>* known = of_.routes.order(static_cast<std::uint8_t>(state));
    if (known == nullptr || *known != order) {
      const std::scoped_lock lock(runtime_mutex());
      std::uint8_t number = of_.routes.number_of(order, rivals.contenders.size());
      if (number == live_routes::none) number = of_.routes.number_of(rivals.order_of(*heat_, 1), 0);
      if (number != live_routes::none) state = number;
      publish_ranking(of_.bundle);
    }
  }
  return wanted_.next.has_value();
}

void range::rest() {
  if (usual_seconds_ > long_call || (!is_lookout_running() && ++of_.resting_calls < many_calls))
    return;
  of_.resting_calls = 0;
  {
    const std::scoped_lock lock(runtime_mutex());
    of_.set_route(table_, number_,
                  static_cast<std::uint8_t>(table_.states[number_] |= key_table::resting));
  }
  watch_over(of_);
}

bool range::wake_if_due(double now) {
  std::atomic<std::uint16_t>& state = table_.states[number_];
  if ((state & key_table::resting) == 0) return true;
  if (now < next_look_) return false;
  state &= key_table::resting - 1;
  of_.set_route(table_, number_, live_routes::none);
  return true;
}

void range::start(const candidate& chosen, lease& held) noexcept {
  running_ = chosen.variant;
  held_ = &held;
  exceptions_ = std::uncaught_exceptions();
  declines_ = changing(running_->declines);
  held.hold(*this);
  // One thread's share says nothing of a team's time, or a device's.
  const bool is_alone = held.cores == nullptr && held.devices == nullptr;
  timer_.start(is_alone && (wanted_.seconds == 0 || wanted_.seconds > long_call));
}

void range::cancel() noexcept {
  if (on_trial_ != nullptr) *on_trial_ = false;
  is_timing_.store(false, std::memory_order_release);
}

void range::end() noexcept {
  const double seconds = timer_.seconds();
  const int programs_errno = errno;
  try {
    take_in(seconds);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it is only a sample.
  }
  errno = programs_errno;
  cancel();
}

void range::take_in(double seconds) {
  const experience::access locked(of_.seen, seconds > long_call);
  if (!locked) return;
  contest& rivals = table_.rivals;
  const resource_set got = resources_in(*held_);
  const std::size_t wanted = *wanted_.next;
  const contender& meant = rivals.contenders[wanted];
  const bool has_failed =
      std::uncaught_exceptions() > exceptions_ || changing(running_->declines) != declines_;
  const bool is_as_meant =
      meant.step.variant == running_ && meant.record != nullptr && meant.record->resources == got;
  const auto who = is_as_meant ? wanted : rivals.contender_for(*running_, got);
  const bool has_given_way = meant.is_retired && meant.step.variant == running_;
  if (has_failed || !who || (*who != wanted && !has_given_way)) {
    rivals.note_miss(*heat_, wanted, *running_, got);
    wanted_ = {};
    return;
  }
  // Where calls come seldom, each is cold, and waiting for more would hold the contest up.
  const double time = now();
  const bool had_gap = time - seconds - std::exchange(ended_at_, time) > rare_call;
  const bool is_rare = std::exchange(had_gap_, had_gap) && had_gap;
  // A first run may start threads or a driver, or touch new pages.
  const bool is_first = !std::exchange(rivals.contenders[*who].has_run, true);
  const bool is_suspect = got != resource_set{} || seconds < long_call ||
                          (wanted_.is_trial && seconds > 3 * wanted_.seconds);
  const bool is_cold = is_first ? running_->record->on_device || (is_suspect && seconds < first_run)
                                : !is_rare && seconds < cold_call;
  if (!std::exchange(is_warm_, true) && is_cold) {
    if (is_rare) wanted_ = {};
    return;
  }
  ++calls_;
  seconds_ += seconds;
  metrics_ += metric_;
  if (!is_rare && seconds_ < sample_seconds && calls_ < most_calls_in_sample) return;
  static constinit std::atomic<double> clock_seconds{0};
  if (clock_seconds == 0) clock_seconds = least_time(16, [] {});
  const double each = seconds_ / calls_;
  // A lease was taken before the clock started.
  constexpr double core_lease = 400e-9;
  wanted_ = {};
  if (!rivals.add_sample(
          *heat_, *who, metrics_ / calls_,
          std::max(each - clock_seconds, each / 8) + (got.cores != 0 ? core_lease : 0), calls_,
          time))
    return;
  const std::scoped_lock lock(runtime_mutex());
  for (auto& [number, other] : table_.ranges) {
    other.has_news_ = true;
    other.wake_if_due(INFINITY);
  }
}

}  // namespace
}  // namespace ec::detail::planning

bool ec::detail::is_to_learn(const bundle_state& bundle) {
  const bundle_record& record = *bundle.record;
  const auto has_own_metric = [](const variant_state& each) {
    return each.planning->metric.value != nullptr;
  };
  const bundle_plan* const plan = *bundle.plan;
  // Time is not what a plan with a meter is after, and one with several metrics fits no table.
  if (planning::the_meter() != nullptr ||
      (plan != nullptr && plan->has_times() &&
       (plan->is_metered() || std::ranges::any_of(bundle.variants, has_own_metric))))
    return false;
  // A loop has no entry, and says by itself whether it learns.
  return !planning::has_stopped && !environment().learns_none && bundle.variants.size() > 1 &&
         (record.learns || (environment().learns_all && record.entry != nullptr));
}

ec::detail::learner* ec::detail::make_learner(const ranking& of) {
  if (environment().saves_learned) planning::save_at_exit();
  return new planning::bundle_learner(of);
}

void ec::detail::stop_learning() {
  const std::scoped_lock lock(runtime_mutex());
  if (!planning::has_stopped.exchange(true)) invalidate_rankings();
}
