// One profile while it is being measured.
#pragma once

#include <set>

#include "planning/measure/fit.hpp"
#include "planning/sandbox/effort.hpp"
#include "planning/verify/verifier.hpp"

namespace ec::detail::planning {

/// With the spot checks of a variant that calls bundles, that makes 200.
inline constexpr std::size_t max_samples = 176;

struct timing_series {
  std::size_t variant;
  double key;
  resource_set resources;

  const adapter_record* adapter;
  /// The least size at which the adapter gave this key.
  std::uint64_t key_size;
  /// The sizes for which the variant's clauses may hold, and those at which they change.
  std::uint64_t least_size;
  std::uint64_t greatest_size;
  std::set<std::uint64_t> boundaries;

  /// As in `profile`.
  std::string inputs{};
  std::string stopped{};
  /// Its sweep ended for want of time or of samples, and another might get further.
  bool is_short = false;
  /// The size at which it has been checked as a winner.
  std::uint64_t checked_to = 0;

  /// As measured, and how crowded the core was during each; zero if that is not known.
  std::vector<sample> samples{};
  std::vector<double> crowdings{};
  /// With a meter, the same samples with its readings in place of their times.
  std::vector<sample> metered{};
  /// Including those that gave no sample.
  std::size_t attempts = 0;
  std::vector<significant_point> points{};
  /// The adapter's time for each size.
  time_curve making{};

  /// Of what a plan minimises.
  [[nodiscard]] const std::vector<sample>& costs() const {
    return metered.empty() ? samples : metered;
  }
  /// The size for which the adapter is likely to give `metric`. There must be samples.
  [[nodiscard]] std::uint64_t size_for(double metric) const;
  /// From the samples at about that size; zero if there are none.
  [[nodiscard]] double expected_seconds(std::uint64_t size) const;
  /// Nothing if it has no samples.
  [[nodiscard]] std::optional<std::uint64_t> greatest_sampled() const;
  /// Of the sizes sampled.
  [[nodiscard]] std::uint64_t nearest_size(std::uint64_t size) const;
};

/// By key, the adapters to time on. The first gives the usual inputs, and each other one is there
/// for a variant that those before it do not suit.
using inputs_by_key = std::map<double, std::vector<const adapter_record*>>;

/// For no more keys than a plan can have.
inputs_by_key inputs_to_time(verifier& verifying, const subject& of);

/// One for each key, set of inputs and resource set on which the variant can run, with the samples
/// that its entry already has.
std::vector<timing_series> series_of(sandbox& runner, verifier& verifying, subject& of,
                                     std::size_t variant, const inputs_by_key& inputs);

}  // namespace ec::detail::planning
