#include <algorithm>
#include <ec/detail/shortcuts.hpp>

#include "dispatch/registry.hpp"

namespace ec::detail {

const shortcut* shortcuts::find_by_text(std::string_view name) const {
  const auto found = std::ranges::find(all, name, &shortcut::name);
  return found != all.end() ? &*found : nullptr;
}

const shortcut* shortcuts::first_planned(arguments args) const {
  const call_order order(*planned, args, false);
  if (order.may_have_lesson()) return nullptr;
  for (const candidate& tried : order) {
    const shortcut& each = *std::ranges::find(all, tried.variant, &shortcut::state);
    if (tried.is_open() && each.admits(args)) return each.is_direct ? &each : nullptr;
  }
  return nullptr;
}

}  // namespace ec::detail
