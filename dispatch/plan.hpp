// All that dispatch knows of plans. planning/runtime/ implements it.
#pragma once

#include "dispatch/ranking.hpp"

namespace ec::detail {

/// Immutable, and never freed.
class bundle_plan {
 public:
  virtual ~bundle_plan() = default;

  /// Why its times are not used, or empty.
  [[nodiscard]] virtual const std::string& problem() const = 0;

  [[nodiscard]] virtual bool has_times() const = 0;
  /// Those are not times, but the readings of a meter.
  [[nodiscard]] virtual bool is_metered() const = 0;

  /// Why the variant must not run, or null.
  [[nodiscard]] virtual const std::string* rejection(const variant_state& variant) const = 0;

  /// `usual` rearranged for each key and range of metrics. Empty if nothing has been timed.
  [[nodiscard]] virtual std::vector<planned_table> arrange(
      const std::vector<candidate>& usual) const = 0;

  /// As `call_order::time_of`. `metric` is the variant's own, if it has one.
  [[nodiscard]] virtual std::optional<double> seconds(const variant_state& variant, double key,
                                                      double metric,
                                                      const lease_bounds* got) const = 0;

  /// Whether `seconds` is no extrapolation.
  [[nodiscard]] virtual bool was_measured(const variant_state& variant, double key,
                                          double metric) const = 0;
};

/// What a lease has, in the terms of `bundle_plan::seconds`.
lease_bounds resources_of(const lease& held);

}  // namespace ec::detail
