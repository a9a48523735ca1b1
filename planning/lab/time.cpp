// Taking one sample of a variant's time.
#include <cmath>
#include <random>

#include "dispatch/judge.hpp"
#include "planning/lab/bench.hpp"
#include "planning/lab/clock.hpp"

namespace ec::detail::tool {
namespace {

/// A call that takes this long is a sample by itself, with no need to warm up.
constexpr double long_call = 2e-3;
/// Shorter ones are timed in batches of about this length: long for the clock, and seldom hit by an
/// interrupt.
constexpr double batch_seconds = 25e-6;
// Each call of a batch has inputs of its own, so that the branch predictor cannot learn them. These
// keep them all in the cache.
constexpr std::size_t most_inputs = 256;
constexpr double most_making_seconds = 400e-6;

using batch = std::vector<std::unique_ptr<trial>>;

class sampler {
 public:
  explicit sampler(bench& on) : on_(on), seeds_(on.asked.seed) {}

  void take() {
    // A first call may build a program, start threads or touch new pages.
    static const variant_record* warm_variant = nullptr;
    static std::pair<std::size_t, std::string> warm_resources;
    const std::pair resources(on_.asked.cores, on_.asked.device.str());
    double each = time_calls(1);
    const bool was_cold = (std::exchange(warm_variant, &variant()) != &variant()) |
                          (std::exchange(warm_resources, resources) != resources);
    if (each >= long_call && !was_cold) return;
    // The stages are fixed: stopping at a batch that was long enough would favour interrupted ones.
    if (each < batch_seconds) each = time_calls(batch_seconds / 4 / each);
    time_calls(batch_seconds / each);
  }

 private:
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
    batch made;
    double making = 0;
    for (std::size_t misses = 0; misses < most_misses;) {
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
    const auto clauses = variant().clauses;
    if (std::ranges::count(clauses, clause_class::resource, &clause_record::kind) == 0) {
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

  /// Makes about that many calls, notes them as the sample, and returns the time of one.
  double time_calls(double wanted) {
    const batch inputs = make_batch(wanted);
    const auto count = static_cast<double>(inputs.size());
    const double rounds =
        inputs.front()->repeatable() ? std::max(std::round(wanted / count), 1.0) : 1;
    double total_metric = 0;
    for (const auto& each : inputs) total_metric += on_.metric_of(*each);
    on_.seen.metric = total_metric / count;
    if (lease held; true) on_.admit(*inputs.front(), held);

    on_.enter(stage::variant);
    const double pace_before = machine_pace();
    const auto start = std::chrono::steady_clock::now();
    call_all(inputs, static_cast<std::size_t>(rounds));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    on_.seen.pace = (pace_before + machine_pace()) / 2;
    constexpr double shortest_call = 0.5e-9;
    return on_.seen.seconds =
               std::max((taken.count() - clock_overhead()) / (count * rounds), shortest_call);
  }

  bench& on_;
  std::mt19937_64 seeds_;
};

}  // namespace

void time_variant(bench& on) { sampler(on).take(); }

}  // namespace ec::detail::tool
