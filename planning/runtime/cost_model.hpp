// The one model of time: that of one variant, for one key and on one set of resources, as a
// function of the metric. The planner, the verifier, learning bundles, the scheduler and loops all
// use it.
//
// It is a local regression of log time on log metric, in which a power is a straight line. The
// samples near a metric give the level. Where they are too few to give a slope, those further off
// do.
#pragma once

#include <span>

#include "planning/runtime/time_curve.hpp"

namespace ec::detail::planning {

/// In `log_metric`.
inline constexpr double octave = 0.6931;

struct prediction {
  double seconds;
  /// The standard error of its logarithm, and the degrees of freedom of that.
  double error;
  double freedom;
  /// How many samples are within reach, and how far the nearest is, in `log_metric`.
  std::size_t nearby;
  double distance;
  /// The power of the metric that time goes by here.
  double power;
};

class EC_API cost_model {
 public:
  struct dot {
    double x;
    double y;
    /// Counts the samples.
    unsigned number = 0;
  };

  /// `power` serves until the samples span enough to say.
  explicit cost_model(double power = 1) : power_(power) {}

  void add(double metric, double seconds);
  /// For a model that lives long: within a quarter of an octave, only the `most` latest stay.
  void keep_latest(double metric, std::size_t most);
  /// Of all, only the `most` latest stay.
  void keep_latest(std::size_t most);

  [[nodiscard]] bool empty() const { return dots_.empty(); }
  [[nodiscard]] std::span<const dot> dots() const { return dots_; }

  // The rest need a sample.

  [[nodiscard]] prediction at(double metric, double reach = octave / 2) const;
  /// A point for each half octave that has samples.
  [[nodiscard]] time_curve curve() const;
  [[nodiscard]] double greatest_metric() const { return std::expm1(dots_.back().x); }

  // These are for going on to larger metrics without being caught out. They are zero with no
  // sample.

  /// Past the last sample: by the power of the last step or so, and at least in proportion.
  [[nodiscard]] double foresee(double metric) const;
  /// At the greatest metric. A jump counts only once the next has borne it out.
  [[nodiscard]] double latest() const;
  /// Whether time has left its fixed costs behind.
  [[nodiscard]] bool has_grown() const;
  /// Whether this is likelier to be an interruption, or a first call's set-up, than the truth.
  [[nodiscard]] bool is_surprised_by(double metric, double seconds) const;

 private:
  /// By x.
  std::vector<dot> dots_;
  double power_;
  unsigned added_ = 0;
  /// Zero until it is needed.
  mutable double noise_ = 0;
};

/// How far each inner dot is from the line through its neighbours, scaled to the noise of one dot.
EC_API std::vector<double> roughness(std::span<const cost_model::dot> dots);

}  // namespace ec::detail::planning
