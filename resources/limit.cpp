// Restricting resources: for a scope, and for the whole process.
#include <algorithm>
#include <ec/resources.hpp>
#include <numeric>
#include <stdexcept>

#include "dispatch/registry.hpp"
#include "resources/cores/core_set.hpp"
#include "resources/devices/state.hpp"
#include "resources/names.hpp"

namespace ec {

using namespace detail;

struct resource_limit::scope {
  std::vector<core_index> cores;
  core_set allowed_cores;
  std::vector<share> shares;
  frame limit;
  std::optional<frame_guard> guard;

  void allow(pool& source, std::size_t amount) {
    share* enclosing = nullptr;
    if (current_frame != nullptr && !lease::find_share(*current_frame, source.count, enclosing))
      return;
    shares.push_back({&source.count, enclosing, 0, amount, 0, false});
  }

  void allow_named(const allowance& each) {
    pool& named = known_pool(each.name);
    for (kind_state* kind : all_kinds()) {
      if (kind->gate != &named) continue;
      if (!kind->obstacle().empty()) return;
      for (const device* one :
           std::span(kind->devices).first(std::min(each.amount, kind->devices.size()))) {
        allow(*one->state().leases, all);
      }
      return;
    }
    allow(named, each.amount);
  }

  /// `chosen` is empty if no core was named.
  void allow_cores(const std::vector<core_index>& chosen, std::size_t most) {
    const core_set* outer = cores_in_scope(current_frame);
    if (outer != nullptr) {
      cores.assign(outer->members.begin(), outer->members.end());
      allowed_cores = *outer;
    } else {
      cores.resize(machine().cores().size());
      std::iota(cores.begin(), cores.end(), core_index{0});
      allowed_cores.held = false;
    }
    if (!chosen.empty()) {
      std::erase_if(cores, [&](core_index core) { return std::ranges::count(chosen, core) == 0; });
      allowed_cores.bound = true;
    }
    allowed_cores.members = cores;
    allowed_cores.most = std::min(allowed_cores.most, most);
  }
};

resource_limit::resource_limit(std::span<const allowance> allowed)
    : scope_(std::make_unique<scope>()) {
  std::vector<core_index> chosen;
  std::optional<std::size_t> most_cores;
  for (const allowance& each : allowed) {
    if (each.name == "cores") {
      most_cores = each.amount;
    } else if (const auto core = core_named(each.name)) {
      chosen.push_back(*core);
    } else {
      scope_->allow_named(each);
    }
  }
  scope_->allow_cores(chosen, most_cores.value_or(chosen.empty() ? 1 : all));
  scope_->limit = {.parent = current_frame,
                   .shares = scope_->shares,
                   .cores = &scope_->allowed_cores,
                   .closed = true};
  scope_->guard.emplace(scope_->limit);
}

resource_limit::~resource_limit() = default;

void limit_memory(std::string_view name, std::size_t bytes) {
  const pool& named = known_pool(name);
  bool is_known = false;
  for (kind_state* kind : all_kinds()) {
    if (kind->name != name.substr(0, name.find(':'))) continue;
    is_known = true;
    if (!kind->obstacle().empty() && !kind->probed) continue;
    for (const device* each : kind->devices) {
      if (kind->gate == &named || each->state().leases == &named)
        each->state().memory_limit = bytes;
    }
  }
  if (!is_known) throw std::invalid_argument("'" + std::string(name) + "' is not a device");
  announce_release();
}

void set_in_service(std::string_view name, bool in_service) {
  if (name == "cores") {
    for (core_index core = 0; core < machine().cores().size(); ++core)
      set_core_in_service(core, in_service);
  } else if (const auto core = core_named(name)) {
    set_core_in_service(*core, in_service);
  } else {
    const std::scoped_lock lock(runtime_mutex());
    known_pool(name).set_in_service(in_service);
  }
}

}  // namespace ec
