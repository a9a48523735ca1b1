#include "scheduling/observed_times.hpp"

#include "dispatch/learning.hpp"
#include "planning/runtime/experience.hpp"
#include "resources/devices/state.hpp"

namespace ec::detail::scheduling {

observed_times::observed_times(const option& way, double key)
    : variant_(way.variant.state()),
      key_(key),
      resources_{0, std::string(way.device)},
      runs_(way.learned_from) {
  const auto cores = std::ranges::find(way.needs, resource_kind::cores, &resource_need::kind);
  if (way.device.empty()) {
    resources_.cores = cores != way.needs.end() ? cores->most : 0;
    return;
  }
  for (const kind_state* kind : all_kinds()) {
    if (!kind->probed) continue;
    for (const device* each : kind->devices) {
      if (each->name() == way.device) resources_.model = each->description().model;
    }
  }
}

std::optional<double> observed_times::predict(double metric) const {
  if (!known_ || known_->first != metric) {
    const lease_bounds got{resources_.cores, all, resources_.device};
    const auto seen = time_observed(variant_, key_, metric, &got);
    known_ = {metric, seen ? std::optional(seen->seconds) : std::nullopt};
  }
  return known_->second;
}

void observed_times::add(double metric, double seconds) {
  constexpr std::uint64_t stride = 64;
  constexpr double brief = 20e-6;
  last_seconds_ = seconds;
  ++runs_;
  if (runs_ > stride && runs_ % stride != 0 && seconds < brief) return;
  planning::note_call(variant_, key_, resources_, metric, seconds);
  known_.reset();
}

bool observed_times::is_untried() const {
  constexpr double quick = 1e-3;
  return runs_ == 0 || (runs_ == 1 && (!resources_.device.empty() || last_seconds_ < quick));
}

}  // namespace ec::detail::scheduling
