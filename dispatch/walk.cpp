#include <algorithm>
#include <array>
#include <ec/detail/walk.hpp>

#include "base/runtime_lock.hpp"
#include "base/text.hpp"
#include "dispatch/environment.hpp"
#include "dispatch/typos.hpp"

namespace ec::detail {

// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it.
unsigned long long order_walk(unsigned long long* route, const char* const* names, unsigned count,
                              unsigned long long can_run) noexcept {
  std::array<unsigned long long, most_walked> sets{};
  std::size_t last = 0;
  const auto take_those = [&](const auto& are_wanted, bool is_to_run) {
    for (unsigned i = 0; i < count; ++i) {
      if ((can_run >> i & 1) == 0 || !are_wanted(names[i])) continue;
      can_run &= ~(1ULL << i);
      if (!is_to_run) continue;
      if ((sets[last] >> i) != 0) ++last;
      sets[last] |= 1ULL << i;
    }
  };
  for (const std::string& item : environment().disabled)
    take_those([&](const char* name) { return detail::names(item, name); }, false);
  for (const std::string& item : environment().preferred)
    take_those([&](const char* name) { return detail::names(item, name); }, true);
  take_those([](const char* /*name*/) { return true; }, true);
  sets[0] |= 1ULL << most_walked;
  for (std::size_t i = last + 1; i-- > 0;) __atomic_store_n(route + i, sets[i], __ATOMIC_RELEASE);
  return sets[0];
}

void refuse_walk(const char* bundle) {
  throw no_variant(std::string(bundle) +
                   ": no variant can run; to see why, add this instance to its EC_INSTANCES");
}

bool declare_walked(const char* const* names, unsigned count) {
  const std::scoped_lock lock(runtime_mutex());
  for (const char* each : std::span(names, count)) declare_variant_name(each);
  return true;
}

}  // namespace ec::detail
