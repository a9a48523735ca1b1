// Taking one sample of a variant's time.
#include <algorithm>
#include <cmath>
#include <ec/context.hpp>
#include <random>
#include <utility>

#include "base/clock.hpp"
#include "dispatch/judge.hpp"
#include "planning/runtime/meter.hpp"
#include "planning/sandbox/crowding.hpp"
#include "planning/sandbox/harness.hpp"

namespace ec::detail::planning {
namespace {

/// A call that takes this long is a sample by itself, with no need to warm up.
constexpr double long_call = 2e-3;
/// After a switch of process, the predictors of branches and of aliasing take this long to settle.
constexpr double warm_up_seconds = 1.5e-3;
/// Shorter ones are timed in batches of about this length: long for the clock, and seldom hit by an
/// interrupt.
constexpr double batch_seconds = 25e-6;
// Each call of a batch has inputs of its own, so that the branch predictor cannot learn them. These
// keep them all in the cache.
constexpr std::size_t most_inputs = 96;
constexpr double most_making_seconds = 400e-6;

/// A batch that these leave shorter than this is repeated, if its inputs are still fresh.
constexpr double least_timed_seconds = 2e-6;

using batch = std::vector<std::unique_ptr<trial>>;

class sampler {
 public:
  explicit sampler(harness& on) : on_(on), seeds_(on.asked.seed) {}

  void take() {
    take_time();
    on_.seen.cost = on_.seen.seconds;
    if (meter_ == nullptr) return;
    // A meter may move in coarse steps. Then they fall within the calls as often as is their due.
    constexpr int enough_steps = 8;
    constexpr double longest = 0.05;
    metered_ = {};
    for (const double end = now() + longest;
         metered_.calls == 0 || (metered_.steps < enough_steps && now() < end);)
      time_calls(batch_seconds / on_.seen.seconds);
    on_.seen.cost = std::clamp(metered_.amount / metered_.calls, 1e-12, 1e12);
  }

 private:
  void take_time() {
    // A first call may build a program, start threads or touch new pages; and a driver may build
    // one more for each new size.
    static const variant_record* warm_variant = nullptr;
    static std::pair<std::size_t, std::string> warm_resources;
    const std::pair resources(on_.asked.cores, on_.asked.device.str());
    const bool is_first = (std::exchange(warm_variant, &variant()) != &variant()) |
                          (std::exchange(warm_resources, resources) != resources);
    if (!on_.asked.is_hasty) await_calm();
    double each = time_calls(1);
    if (each >= long_call && each < 1.5 * on_.asked.expected && !is_first) return;
    // Only the last batch counts. A second long call needs no more warming.
    const double start = now();
    double calm_since = start;
    for (bool is_last = false; !is_last;) {
      if (on_.seen.crowding > on_.asked.calm && await_calm()) calm_since = now();
      is_last = now() - calm_since >= warm_up_seconds / (on_.asked.is_hasty ? 15 : 1);
      each = time_calls(batch_seconds / each);
      if (each >= long_call) break;
    }
    on_.seen.waited = std::max(on_.seen.waited, calm_since - start);
  }

  [[nodiscard]] const variant_record& variant() const { return *on_.step.variant->record; }

  /// An adapter mostly draws its key before it looks at the size, so small inputs can tell cheaply
  /// which seeds are worth trying.
  std::uint64_t promising_seed() {
    constexpr int most_tries = 400;
    for (int tries = 0; on_.asked.key && tries < most_tries; ++tries) {
      const std::uint64_t seed = seeds_();
      if (on_.key_of(*on_.make(on_.asked.key_size, seed)) == *on_.asked.key) return seed;
    }
    return seeds_();
  }

  [[nodiscard]] bool suits(const trial& inputs) const {
    return first_false(variant(), inputs) == 0 &&
           (!on_.asked.key || on_.key_of(inputs) == *on_.asked.key);
  }

  batch make_batch(double wanted) {
    constexpr std::size_t most_misses = 64;
    constexpr double most_searching_seconds = 0.02;
    // Other inputs may need another kernel, and generated code has no branches to be learned.
    const bool shares_seeds = is_generator(variant());
    batch made;
    double making = 0;
    for (std::size_t misses = 0; misses < most_misses;) {
      if (shares_seeds) seeds_.seed(misses);
      const std::uint64_t seed = misses % 2 == 0 ? promising_seed() : seeds_();
      const double start = now();
      auto inputs = on_.make(on_.asked.size, seed);
      on_.seen.adapter_seconds = now() - start;
      making += on_.seen.adapter_seconds;
      if (suits(*inputs)) {
        made.push_back(std::move(inputs));
      } else {
        ++misses;
      }
      if (made.size() >= most_inputs || static_cast<double>(made.size()) >= wanted ||
          making > (made.empty() ? most_searching_seconds : most_making_seconds)) {
        break;
      }
    }
    if (made.empty()) throw ended{result::inapplicable, "no inputs suit it"};
    return made;
  }

  /// As a wrapper does it: with a lease for each call, unless there is nothing to lease.
  void call_all(const batch& inputs, std::size_t rounds) const {
    if (!variant().clauses.has(clause_class::resource)) {
      lease none;
      return inputs.front()->run(inputs, rounds, variant(), none);
    }
    for (std::size_t round = 0; round < rounds; ++round) {
      for (const auto& each : inputs) {
        lease held;
        if (judge(on_.step, each->addresses(), held).result != outcome::applicable) {
          throw ended{result::unavailable, "its resources were not free"};
        }
        each->run({&each, 1}, 1, variant(), held);
      }
    }
  }

  /// Until there has been more than a moment of it. False if patience has run out.
  bool await_calm() const {
    constexpr double lasting = 100e-6;
    if (now() > patient_until_) return false;
    const double start = now();
    for (double since = start; now() - since < lasting && now() < patient_until_;) {
      if (crowding() > on_.asked.calm) since = now();
    }
    on_.seen.waited += std::max(now() - start - lasting, 0.0);
    return true;
  }

  /// Makes about that many calls, notes them as the sample, and returns the time of one.
  double time_calls(double wanted) {
    const batch inputs = make_batch(wanted);
    const auto count = static_cast<double>(inputs.size());
    const double rounds = inputs.front()->repeatable()
                              ? std::ceil(wanted / count * least_timed_seconds / batch_seconds)
                              : 1;
    double total_metric = 0;
    for (const auto& each : inputs) total_metric += on_.metric_of(*each);
    on_.seen.metric = total_metric / count;
    {
      lease held;
      on_.admit(*inputs.front(), held);
      // Workers that have dozed off while inputs were made would be awake in a loop of calls.
      context(held).run_on_all([](team& /*member*/) {});
    }

    on_.enter(stage::variant);
    const double before = crowding();
    const double reading = meter_ != nullptr ? meter_->read() : 0;
    const double start = now();
    call_all(inputs, static_cast<std::size_t>(rounds));
    const double taken = now() - start;
    // One that has wrapped round says nothing.
    if (const double moved = meter_ != nullptr ? meter_->read() - reading : 0; !(moved < 0)) {
      metered_.amount += std::isfinite(moved) ? moved : 0;
      metered_.steps += moved > 0 ? 1 : 0;
    }
    metered_.calls += count * rounds;
    on_.seen.crowding = std::max(before, crowding());
    constexpr double shortest_call = 0.5e-9;
    return on_.seen.seconds =
               std::max((taken - clock_overhead()) / (count * rounds), shortest_call);
  }

  harness& on_;
  std::mt19937_64 seeds_;
  const meter* meter_ = the_meter();
  struct {
    double amount = 0;
    double calls = 0;
    int steps = 0;
  } metered_;
  double patient_until_ = now() + on_.asked.patience;
};

}  // namespace

void time_variant(harness& on) { sampler(on).take(); }

}  // namespace ec::detail::planning
