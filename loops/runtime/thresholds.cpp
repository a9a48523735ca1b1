// From what frequency each kind of offload is a candidate: the body's cost, against what this
// machine takes to do arithmetic.
#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "base/runtime_lock.hpp"
#include "base/text.hpp"
#include "dispatch/environment.hpp"
#include "dispatch/learning.hpp"
#include "dispatch/registry.hpp"
#include "loops/runtime/nest.hpp"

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

void nest::unsettle(bool is_watched) {
  is_watched_ = is_watched;
  is_settled_ = false;
  shortcut_below_ = 0;
  at.gate = 0;
}

bool nest::hand_to_inner(std::uint64_t frequency_of_each) {
  bool is_taken = false;
  for (nest* each : inner) {
    if (each->is_idle_.exchange(false)) {
      const std::scoped_lock lock(runtime_mutex());
      each->unsettle(each->is_watched_);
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
  double least = INFINITY;
  for (std::size_t i = first_on_host_; i < variants_.size(); ++i) {
    const auto seen =
        time_observed(record.state.load()->variants[i], 0, static_cast<double>(frequency), nullptr);
    // Threads had two cores or more.
    if (seen && seen->is_near)
      least = std::min(least, seen->seconds * (ways_[i].kind == offload_kind::threads ? 2 : 1));
  }
  return std::isfinite(least) ? least : seconds_for(frequency);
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
    if (taken.is_reordered)
      is_preferred[static_cast<std::size_t>(offload_kind::vector)] |= each.variant->preferred;
  }
  for (std::size_t r = 0; r < estimates.size(); ++r) {
    const auto chosen = is_preferred[r] ? 0 : chosen_threshold(static_cast<offload_kind>(r));
    is_forced_[r] = chosen.has_value();
    thresholds_[r] = chosen.value_or(estimates[r]);
  }

  // What the user has chosen is not put on trial.
  if (const bool learns =
          std::ranges::none_of(is_forced_, [](const auto& each) { return each.load(); });
      std::exchange(record.learns, learns) != learns) {
    invalidate_rankings();
    return set_thresholds();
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
  if (record.state.load()->loaded && !is_watched_) {
    at.gate = gate;
    shortcut_ = widest.body;
    shortcut_below_ = widest_below;
  }
}

}  // namespace ec::detail::loops
