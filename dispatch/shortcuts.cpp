#include <algorithm>
#include <ec/detail/shortcuts.hpp>

#include "dispatch/registry.hpp"

namespace ec::detail {

const shortcut* shortcuts::find_by_text(std::string_view name) const {
  const auto found = std::ranges::find(all, name, &shortcut::name);
  return found != all.end() ? &*found : nullptr;
}

const shortcut* shortcuts::first_planned(arguments args) const {
  for (const candidate& tried : call_order(*planned, args, false)) {
    const shortcut& each = *std::ranges::find(all, tried.variant, &shortcut::state);
    if (tried.is_open() && each.admits(args)) return each.is_direct ? &each : nullptr;
  }
  return nullptr;
}

}  // namespace ec::detail
