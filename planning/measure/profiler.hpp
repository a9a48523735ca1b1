// Measuring the profiles of one bundle. Its variants take turns, sample by sample, so that a slow
// spell of the machine falls on all alike.
#pragma once

#include <random>

#include "planning/measure/lane.hpp"

namespace ec::detail::tool {

/// The machine's usual pace over a whole run: that of its quieter moments.
class pace_log {
 public:
  void add(double pace) { seen_.push_back(pace); }
  double usual();

 private:
  std::vector<double> seen_;
  std::size_t considered_ = 0;
  double usual_ = 1;
};

struct profiling {
  laboratory& lab;
  verifier& verifying;
  pace_log& paces;
  accuracy wanted;
  std::optional<std::uint64_t> max_metric;
};

class profiler {
 public:
  profiler(const profiling& context, subject& of, std::vector<lane> lanes);

  /// Sweeps, and then refines, until `deadline` on the laboratory's clock. False if that came
  /// first.
  bool measure(double deadline);

  /// Spot-checks the variants that call bundles, whose plans may have changed, and forgets the
  /// samples of those whose times have. False if there are any.
  bool still_holds();

  /// Brings the subject's entry up to date with the samples.
  void write_entry();

  /// From 0 to 1, roughly.
  [[nodiscard]] double progress() const { return progress_; }
  [[nodiscard]] std::size_t samples_taken(std::size_t variant) const { return taken_[variant]; }

 private:
  struct climber;

  bool sweep(double deadline);
  void climb_to(std::uint64_t size, std::vector<climber>& field);
  bool refine(double deadline);
  [[nodiscard]] std::optional<double> neediest_metric(const lane& each);
  [[nodiscard]] double allowed_uncertainty(const lane& each, const significant_point& point) const;

  std::optional<observation> time(lane& each, std::uint64_t size);
  bool add_sample(lane& each, std::uint64_t size);
  void fit(lane& each);
  /// Lets nested calls follow what is known so far.
  void publish();
  [[nodiscard]] bool is_rejected(const lane& each) const;
  [[nodiscard]] bool calls_bundles(const lane& each) const;

  profiling context_;
  subject& of_;
  std::vector<lane> lanes_;
  effort limits_{};
  std::mt19937_64 random_;
  std::vector<std::size_t> taken_;
  double progress_ = 0;
};

}  // namespace ec::detail::tool
