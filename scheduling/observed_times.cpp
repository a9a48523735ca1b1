#include "scheduling/observed_times.hpp"

#include <algorithm>

#include "dispatch/learning.hpp"

namespace ec::detail::scheduling {

observed_times::observed_times(const option& way, double key)
    : variant_(way.variant.state()),
      key_(key),
      resources_{.device = std::string(way.device)},
      runs_(way.learned_from) {
  const auto cores = std::ranges::find(way.needs, resource_kind::cores, &resource_need::kind);
  if (way.device.empty() && cores != way.needs.end()) resources_.min_cores = cores->most;
}

std::optional<double> observed_times::predict(double metric) const {
  if (!known_ || known_->first != metric) {
    const auto seen = time_observed(variant_, key_, metric, &resources_);
    known_ = {metric, seen ? std::optional(seen->seconds) : std::nullopt};
  }
  return known_->second;
}

void observed_times::note_run(double seconds) {
  last_seconds_ = seconds;
  ++runs_;
  known_.reset();
}

bool observed_times::is_untried() const {
  constexpr double quick = 1e-3;
  return runs_ == 0 || (runs_ == 1 && (!resources_.device.empty() || last_seconds_ < quick));
}

}  // namespace ec::detail::scheduling
