// A scheduler's view of the bundle's experience: of one variant, on one device and for one key.
#pragma once

#include <ec/bound_call.hpp>
#include <optional>

namespace ec::detail::scheduling {

class observed_times {
 public:
  observed_times(const option& way, double key);

  /// Nothing until it has run.
  [[nodiscard]] std::optional<double> predict(double metric) const;

  /// The run has added its own time to the experience.
  void note_run(double seconds);

  /// Whether it should be tried even if it looks slow. A device's first run may build a program,
  /// and trying a quick variant twice costs little.
  [[nodiscard]] bool is_untried() const;

  /// A run to try it out is queued, or under way.
  bool being_tried = false;
  /// Spans were uploaded ahead for it, and it did not put them on the device.
  bool ignores_spans = false;

 private:
  const variant_state& variant_;
  double key_;
  lease_bounds resources_;
  std::uint64_t runs_;
  double last_seconds_ = 0;
  /// The last prediction, by its metric.
  mutable std::optional<std::pair<double, std::optional<double>>> known_;
};

}  // namespace ec::detail::scheduling
