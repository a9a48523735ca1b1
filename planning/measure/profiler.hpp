// Measuring the profiles of one bundle. Its variants take turns, sample by sample, so that a slow
// spell of the machine falls on all alike.
#pragma once

#include <random>

#include "planning/measure/series.hpp"
#include "planning/sandbox/crowding.hpp"

namespace ec::detail::planning {

/// What lags by more is not in doubt, and is timed with less care.
inline constexpr double clear_lag = 1.5;

struct profiling {
  sandbox& runner;
  verifier& verifying;
  const calm_estimate& calm;
  accuracy wanted;
  std::optional<std::uint64_t> max_metric;
};

class profiler {
 public:
  profiler(const profiling& context, subject& of, std::vector<timing_series> series);

  /// Sweeps, and then refines, until `deadline` on the sandbox's clock. False if that came
  /// first.
  /// Of that time it spends up to `patience` seconds waiting for a calm core.
  bool measure(double deadline, double patience);

  /// Spot-checks the variants that call bundles, whose plans may have changed, and forgets the
  /// samples of those whose times have. False if there are any.
  bool still_holds();

  /// Spot-checks the stored samples of a variant that has been built again, and forgets those that
  /// no longer hold. False if there are any.
  bool spot_check(std::size_t variant);

  /// A sweep of this variant has stopped short, and not where an earlier run's did.
  [[nodiscard]] bool may_go_further(std::size_t variant) const;

  /// Brings the subject's entry up to date with the samples.
  void write_entry();

  /// From 0 to 1, roughly.
  [[nodiscard]] double progress() const { return progress_; }
  /// Too few samples were taken on a calm core for the times to be those of one.
  [[nodiscard]] bool was_crowded() const { return usual_crowding() > context_.calm.limit(); }
  [[nodiscard]] double seconds_waited() const { return waited_; }
  [[nodiscard]] std::size_t samples_taken(std::size_t variant) const { return taken_[variant]; }

 private:
  struct climber;

  bool sweep(double deadline);
  void climb_to(std::uint64_t size, std::vector<climber>& field);
  static void take_in(climber& each, std::uint64_t size);
  void judge_field(std::uint64_t size, std::vector<climber>& field) const;
  bool has_time_for(std::uint64_t size, climber& each);
  bool keeps_its_times(timing_series& each);
  bool refine(double deadline);
  [[nodiscard]] std::optional<timed_point> neediest_point(const timing_series& each);
  [[nodiscard]] double allowed_uncertainty(const timing_series& each,
                                           const significant_point& point) const;

  /// Returns whether it has rejected the variant.
  bool blame(const timing_series& each, const experiment& asked, const observation& seen);
  /// False if one has proved wrong.
  bool check_winners();
  /// How many times the cost of its best rival this is.
  [[nodiscard]] double lag_of(const timing_series& each, const timed_point& point) const;

  std::optional<observation> time(timing_series& each, std::uint64_t size, bool is_hasty = false);
  bool add_sample(timing_series& each, std::uint64_t size, bool is_hasty = false);
  [[nodiscard]] double usual_crowding() const;
  void fit(timing_series& each);
  /// Lets nested calls follow what is known so far.
  void publish();
  [[nodiscard]] bool is_rejected(const timing_series& each) const;
  [[nodiscard]] bool calls_bundles(const timing_series& each) const;

  profiling context_;
  subject& of_;
  std::vector<timing_series> series_;
  effort limits_{};
  std::mt19937_64 random_;
  std::vector<std::size_t> taken_;
  /// By series: the greatest size among the samples that it came with.
  std::vector<std::optional<std::uint64_t>> stored_to_;
  double progress_ = 0;
  double waited_ = 0;
  double most_waiting_ = 0;
};

}  // namespace ec::detail::planning
