// A device's defaults, and what happens when one fails.
#include <algorithm>
#include <ec/detail/once.hpp>

#include "dispatch/registry.hpp"
#include "resources/cores/topology.hpp"
#include "resources/devices/buffer_state.hpp"
#include "resources/devices/state.hpp"
#include "resources/devices/transaction.hpp"

namespace ec {
namespace {

constexpr unsigned failures_tolerated = 3;

void record_failure(detail::device_state& state, fault step, std::string_view what) {
  const std::scoped_lock lock(detail::runtime_mutex());
  state.last_failure = what;
  const bool devices_fault = step == fault::launch || step == fault::transfer;
  if (!devices_fault || state.leases == nullptr) return;
  // One call's failure counts once, however many steps of cleaning up fail after it.
  bool counted = false;
  detail::for_each_use(detail::current_frame, [&](detail::device_use& use) {
    if (&use.target->state() == &state) counted = use.failed.exchange(true) || counted;
  });
  if (counted || ++state.failures < failures_tolerated) return;
  state.leases->withdrawn = "set aside after " + std::to_string(failures_tolerated) +
                            " failures in a row, the last being: " + state.last_failure;
  state.leases->update();
}

}  // namespace

device::device(device_description description)
    : state_(std::make_unique<detail::device_state>(*this, std::move(description))) {}

device::~device() = default;

const std::string& device::name() const { return state_->name; }
const device_description& device::description() const { return state_->description; }
std::size_t device::allocated_bytes() const { return state_->blocks.allocated_bytes(); }

bool device::free_idle_blocks() {
  // The caller may be uploading a buffer, and so have its lock.
  const bool has_any = state_->blocks.idle_bytes() != 0 || detail::evict_from(*this, false);
  state_->blocks.trim(0, 0);
  return has_any;
}

void device::fail(fault step, std::string_view what) {
  // A driver may allocate a block only when it is first used.
  if (step == fault::memory) state_->blocks.trim(0, 0);
  record_failure(*state_, step, what);
  const std::string message = name() + ": " + std::string(what);
  if (!detail::transaction::abandon_all_on(*this)) {
    throw data_lost(message + "; the only copy of an ec::buffer's data was on that device");
  }
  // Only the innermost lease counts: a nested call's own arguments are intact, whatever its caller
  // has committed.
  const detail::device_use* innermost = nullptr;
  detail::for_each_use(detail::current_frame, [&](const detail::device_use& use) {
    if (innermost == nullptr) innermost = &use;
  });
  if (innermost != nullptr && innermost->changed_arguments) {
    throw data_lost(message +
                    "; an earlier job had already changed in-out data, so the call "
                    "cannot fall back (use one job for both)");
  }
  throw device_error(message);
}

std::string device::shortcoming(const device_need& /*wanted*/) { return {}; }
std::optional<std::size_t> device::free_memory() { return std::nullopt; }
bool device::is_busy_elsewhere() { return false; }
std::intptr_t device::enter() { return 0; }
void device::leave(std::intptr_t /*entered*/) noexcept {}
void device::prepare(const device_need& /*wanted*/, std::string_view /*source_file*/) {}
void device::deallocate(void* /*block*/) noexcept {}
const void* device::map_result(void* /*block*/, std::size_t /*bytes*/) { return nullptr; }
void device::unmap_result(void* /*block*/, const void* /*mapped*/) noexcept {}
void device::drain() {}

void* device::allocate(std::size_t /*bytes*/, int /*bank*/) {
  fail(fault::program, "this kind of device has no memory");
}

void device::upload(void* /*block*/, std::size_t /*offset*/, const void* /*from*/,
                    std::size_t /*bytes*/) {
  fail(fault::program, "this kind of device cannot upload");
}

void device::upload_ahead(void* block, std::size_t offset, const void* from, std::size_t bytes) {
  upload(block, offset, from, bytes);
  drain();
}

void device::download(void* /*block*/, std::size_t /*offset*/, void* /*to*/,
                      std::size_t /*bytes*/) {
  fail(fault::program, "this kind of device cannot download");
}

std::optional<std::size_t> detail::memory_left(device& target) {
  const std::size_t limit = target.state().memory_limit;
  const auto free = target.free_memory();
  if (limit == all) return free;
  return std::min(free.value_or(all),
                  limit - std::min(limit, target.state().blocks.allocated_bytes()));
}

device* detail::device_named(std::string_view name) {
  for (const kind_state* kind : all_kinds()) {
    if (!kind->probed) continue;
    const auto found = std::ranges::find(kind->devices, name, &device::name);
    if (found != kind->devices.end()) return *found;
  }
  return nullptr;
}

const std::vector<int>& detail::cores_near(device& target) {
  device_state& state = target.state();
  if (const std::vector<int>* known = state.nearby_cores) return *known;
  const device_description& described = state.description;
  return make_first(state.nearby_cores, [&] {
    return described.nearby_cores.empty() && !described.pci_address.empty()
               ? cores_near_pci(described.pci_address)
               : described.nearby_cores;
  });
}

detail::visit_device::visit_device(device& target) : target_(target) {
  if (target.state().kind->orphaned)
    throw device_error(target.name() + ": it was opened before fork()");
  entered_ = target.enter();
  target.state().was_entered = true;
}

}  // namespace ec
