// `ecbundle plan`: verifying and measuring whatever the stored plans lack.
#pragma once

#include "planning/measure/profiler.hpp"

namespace ec::detail::planning {

struct plan_options {
  verify_options verifying{};
  accuracy wanted{};
  std::optional<double> budget{};
  /// The most seconds, in all, to wait for moments when no other work shares the core.
  double patience = 2;
  /// Forgets what is stored.
  bool force = false;
};

struct planned_bundle {
  const subject* of;
  std::string file;
  std::vector<std::string> problems{};
  /// By variant: how many samples this run has taken.
  std::vector<std::size_t> new_samples{};
  /// The variants that were built again, and whose stored times still hold.
  std::set<std::size_t> kept{};
  /// There was time to finish it.
  bool complete = true;
  /// The times of its variants that call bundles have stopped changing.
  bool stable = true;
  bool crowded = false;
};

/// How planning talks to whoever started it.
struct plan_listener {
  /// Called often. If it throws, what has been measured is saved first.
  std::function<void(double fraction, const std::string& doing)> progress;
  std::function<void(const std::string&)> notice;
};

/// Each subject's entry ends up as its plan. Throws `std::runtime_error` if that cannot be saved.
std::vector<planned_bundle> plan_bundles(std::deque<subject>& subjects, const plan_options& options,
                                         const plan_listener& listener);

}  // namespace ec::detail::planning
