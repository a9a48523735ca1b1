// From what frequency each kind of offload is taken: the body's cost, against what this machine
// takes to do arithmetic.
#include <algorithm>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "dispatch/environment.hpp"
#include "dispatch/learning.hpp"
#include "loops/runtime/nest.hpp"
#include "planning/runtime/experience.hpp"

namespace ec::detail::loops {
namespace {

/// It repays a hand-over to workers that are awake. wakeup_policy.hpp deals with those that are
/// not.
constexpr double least_for_threads = 20e-6;
/// It repays finding the devices, and building a kernel.
constexpr double least_for_device = 0.5;

/// For a unit of cost, if the loop is vectorised well. So it errs towards leaving a loop alone.
double seconds_per_cost() {
  constexpr int steps = 1000;
  constexpr double costs_per_step = 24;
  static constinit std::atomic<double> known{0};
  if (known == 0) {
    const double seconds = least_time(5, [] {
      std::uint64_t x = 3;
      for (int n = 0; n < steps; ++n) asm volatile("" : "+r"(x *= x));
    });
    known = std::max(1e-12, seconds / (steps * costs_per_step));
  }
  return known;
}

std::optional<std::uint64_t> chosen_threshold(const std::string& name) {
  const std::string text = lowercase(trim(setting(name)));
  if (text.empty()) return std::nullopt;
  if (text == "never") return never;
  if (const double value = number_in<double>(text).value_or(-1); value >= 0)
    return value < 0x1p64 ? static_cast<std::uint64_t>(value) : never;
  static constinit std::atomic_flag has_warned;
  if (!has_warned.test_and_set())
    print_line(name + " is '" + printable(text) + "', and must be a frequency, or never");
  return std::nullopt;
}

/// `loops.threshold` can turn a device off, but only its own setting turns one on.
std::optional<std::uint64_t> chosen_threshold(offload_kind which) {
  constexpr std::array names{"loops.vector", "loops.threads", "loops.opencl"};
  if (const auto own = chosen_threshold(names[static_cast<std::size_t>(which)])) return own;
  const auto shared = chosen_threshold("loops.threshold");
  return which != offload_kind::opencl || shared == never ? shared : std::nullopt;
}

}  // namespace

void nest::unsettle(std::uint64_t open) {
  open_ = open;
  is_settled_ = false;
  shortcut_below_ = 0;
  at.gate = 0;
}

bool nest::hand_to_inner(std::uint64_t frequency_of_each) {
  bool is_taken = false;
  for (nest* each : inner) {
    if (each->is_idle_.exchange(false)) {
      const std::scoped_lock lock(runtime_mutex());
      each->unsettle(each->open_);
    }
    each->settle();
    is_taken |= frequency_of_each >= each->threshold(offload_kind::threads);
  }
  return is_taken;
}

double nest::seconds_for(std::uint64_t frequency) const {
  return static_cast<double>(frequency) * about.cost * seconds_per_cost();
}

double nest::work_for(std::uint64_t frequency) const {
  const std::size_t cores = last_cores_.load(std::memory_order_acquire);
  const auto seen = cores != 0 ? time_observed(record.state.load()->variants[threads_at_], 0,
                                               static_cast<double>(frequency), nullptr)
                               : std::nullopt;
  return seen && seen->is_near ? seen->seconds * static_cast<double>(cores)
                               : seconds_for(frequency);
}

void nest::note_threaded_run(std::uint64_t frequency, std::size_t cores, double seconds) {
  constexpr unsigned stride = 32;
  const unsigned runs = threaded_runs_.fetch_add(1, std::memory_order_relaxed);
  // The first touches new pages.
  if (runs == 0 || (runs > planning::track_record::memory && runs % stride != 0)) return;
  planning::note_call(record.state.load()->variants[threads_at_], 0, {cores},
                      static_cast<double>(frequency), seconds);
  last_cores_.store(cores, std::memory_order_release);
}

void nest::settle() {
  if (is_settled_.load(std::memory_order_acquire)) return;
  const std::scoped_lock lock(runtime_mutex());
  set_thresholds();
  is_settled_ = true;
}

void nest::set_thresholds() {
  const auto frequency_for = [&](double seconds) {
    return static_cast<std::uint64_t>(seconds / seconds_for(1)) + 1;
  };
  const std::array estimates{least_work / about.cost, frequency_for(least_for_threads),
                             frequency_for(least_for_device)};
  std::array<bool, 3> is_preferred{};
  std::vector<way> ahead_of_original;
  for (const candidate& each : current_ranking(*record.state.load()).usual) {
    if (each.variant->index >= ways_.size() || !each.is_open()) continue;
    const way& taken = ways_[each.variant->index];
    if (!taken.kind) break;
    ahead_of_original.push_back(taken);
    is_preferred[static_cast<std::size_t>(*taken.kind)] |= each.variant->preferred;
  }
  for (std::size_t r = 0; r < estimates.size(); ++r) {
    const auto chosen = is_preferred[r] ? 0 : chosen_threshold(static_cast<offload_kind>(r));
    is_forced_[r] = chosen.has_value();
    thresholds_[r] = chosen.value_or(estimates[r]);
  }

  std::uint64_t gate = never;
  way widest;
  std::uint64_t widest_below = 0;
  for (const way& each : ahead_of_original) {
    if (each.body != nullptr && widest.body == nullptr)
      std::tie(widest, widest_below) = std::pair(each, gate);
    gate = std::min(gate, threshold(*each.kind));
  }
  if (is_idle_) {
    at.gate = never;
    return;
  }
  // With none open, the runtime wants to see every entry: to trace it, say.
  if (record.state.load()->loaded && open_ != 0) {
    at.gate = gate;
    shortcut_ = widest.body;
    shortcut_below_ = widest_below;
  }
}

}  // namespace ec::detail::loops
