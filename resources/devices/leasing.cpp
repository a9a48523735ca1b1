// Choosing a device for a clause, and handing it to the variant.
#include <algorithm>
#include <stdexcept>
#include <utility>

#include "dispatch/environment.hpp"
#include "dispatch/judge.hpp"
#include "resources/cores/core_set.hpp"
#include "resources/devices/state.hpp"
#include "resources/listing.hpp"

namespace ec {
namespace detail {
namespace {

void release_device(holding& erased) noexcept {
  const std::unique_ptr<device_use> use(static_cast<device_use*>(&erased));
  if (use->used && !use->failed) use->target->state().failures = 0;
  if (use->entered && !use->target->state().kind->orphaned) use->target->leave(*use->entered);
}

/// Why a device that is current lacks the memory for a need, or empty.
std::string memory_shortage(device& target, const device_need& wanted) {
  if (wanted.memory == 0) return {};
  // Asked each time, since other processes use it too. What no job is using can be given up.
  const auto free = memory_left(target);
  const std::size_t usable = free ? *free + target.state().spare_bytes() : all;
  if (usable >= wanted.memory) return {};
  return std::to_string(usable) + " bytes of memory are free, and " +
         std::to_string(wanted.memory) + " are needed";
}

bool try_device(device& target, const device_need& wanted, lease& into) {
  pool& leases = *target.state().leases;
  auto use = std::make_unique<device_use>();
  if (!into.take(leases.count, 1)) return into.refuse([&] { return refusal(leases, into); });

  const uncancellable in_the_driver;
  const auto back_out = [&] {
    if (use->entered) target.leave(*use->entered);
    into.put_back_last();
  };
  try {
    // Entering can make a context, so it waits until the device is known to be of the right sort.
    std::string why_not = target.shortcoming(wanted);
    const bool is_needless =
        into.is_dry && wanted.memory == 0 && target.description().is_costly_to_enter;
    if (why_not.empty() && !is_needless) {
      use->entered = target.enter();
      target.state().was_entered = true;
      why_not = memory_shortage(target, wanted);
    }
    if (!why_not.empty()) {
      back_out();
      return into.refuse([&] { return why_not; });
    }
    if (wanted.min_cores != 0 &&
        !lease_cores({wanted.min_cores, wanted.max_cores, domain::machine, cores_near(target)},
                     into)) {
      back_out();
      return false;
    }
  } catch (const error& failure) {
    back_out();
    return into.refuse([&] { return failure.what(); });
  } catch (...) {
    back_out();
    throw;
  }
  use->release = release_device;
  if (into.is_reservation) target.leave(*std::exchange(use->entered, std::nullopt));
  use->target = &target;
  use->wanted = wanted;
  use->next_device = into.devices;
  into.devices = use.get();
  into.hold(*use.release());
  return true;
}

/// A plan names the device for a variant's first device clause.
bool within_bounds(const device& target, const lease& into) {
  const lease_bounds* planned = into.bounds;
  if (planned == nullptr || planned->device.empty() || into.devices != nullptr) return true;
  if (planned->device != target.name()) return false;
  const std::string& model = target.description().model;
  if (planned->model == model) return true;
  warn_of_plan_once("the plan's " + planned->device + " is '" + planned->model +
                    "', and this machine's is '" + model + "'; run `ecbundle plan` again");
  return false;
}

/// In the order of choice. A nested call stays on its caller's device, where the data is likely to
/// be.
enum class standing : std::uint8_t { callers, free, busy_elsewhere };

standing standing_of(device& target, const lease& into) {
  bool held = false;
  for_each_use(into.parent, [&](const device_use& use) { held = held || use.target == &target; });
  if (held) return standing::callers;
  return target.is_busy_elsewhere() ? standing::busy_elsewhere : standing::free;
}

}  // namespace

bool describe(const device_need& wanted, need_listing& into) {
  kind_state& kind = wanted.kind->state();
  if ((kind.probed && kind.devices.empty()) || !kind.obstacle().empty()) return false;
  std::vector<device*> usable;
  std::size_t capacity = 0;
  std::size_t leased = 0;
  for (device* each : kind.devices) {
    const std::size_t leases = each->state().leases->count.capacity.load();
    try {
      if (leases == 0 || !each->shortcoming(wanted).empty()) continue;
    } catch (const error&) {
      continue;
    }
    usable.push_back(each);
    capacity += leases;
    leased += each->state().leases->count.used();
  }
  into.needs.push_back({resource_kind::device, kind.name, 1, 1, capacity, leased, wanted.memory});
  if (into.devices.empty()) into.devices = usable;
  return !usable.empty() &&
         (wanted.min_cores == 0 || describe(cores(wanted.min_cores, wanted.max_cores), into));
}

bool acquire(const device_need& wanted, lease& into) {
  kind_state& kind = wanted.kind->state();
  // With no device this is the whole cost of the clause, so the reason is left unworded.
  const bool known_absent = kind.probed && kind.devices.empty();
  if (known_absent || !kind.obstacle().empty()) return into.refuse([&] { return kind.obstacle(); });

  std::string reasons;
  bool is_put_off = false;
  for (const standing wanted_now : {standing::callers, standing::free, standing::busy_elsewhere}) {
    for (device* target : kind.devices) {
      if (!within_bounds(*target, into) || standing_of(*target, into) != wanted_now) continue;
      if (wanted_now == standing::busy_elsewhere && into.asked != urgency::demand) {
        is_put_off = true;
        into.refuse([] { return "another process keeps it busy"; });
      } else if (try_device(*target, wanted, into)) {
        if (into.why != nullptr) into.why->clear();
        return true;
      }
      if (into.why == nullptr) continue;
      const std::string prefix = target->name() + ": ";
      reasons +=
          (reasons.empty() ? "" : "; ") + (into.why->starts_with(prefix) ? "" : prefix) + *into.why;
    }
  }
  // A wrapper's own attempt is neither, and goes on to the runtime in any case.
  if (is_put_off && (into.asked == urgency::call || into.is_dry)) put_off();
  return into.refuse([&] { return reasons; });
}

}  // namespace detail

ec::device& context::leased(std::string_view kind, std::size_t index) const {
  // A part of a split context has the devices of the whole. The list is in reverse order.
  const detail::frame* owner = frame_;
  while (owner != nullptr && owner->is_part) owner = owner->parent;
  const auto is_wanted = [&](const detail::device_use* use) {
    return use->target->state().kind->name == kind;
  };
  std::size_t count = 0;
  detail::device_use* const first = owner != nullptr ? owner->devices : nullptr;
  for (const auto* use = first; use != nullptr; use = use->next_device)
    count += is_wanted(use) ? 1U : 0U;
  for (auto* use = first; use != nullptr; use = use->next_device) {
    if (!is_wanted(use) || --count != index) continue;
    use->used = true;
    return *use->target;
  }
  throw std::logic_error("this variant has leased no such '" + std::string(kind) +
                         "' device; add that clause to its EC_REQUIRES");
}

}  // namespace ec
