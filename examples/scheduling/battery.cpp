// On battery, prefer whichever variant says that it takes little power.
#include <algorithm>
#include <ec/introspect.hpp>

#include "jobs.hpp"

EC_STRATEGY(count_primes)
std::string_view save_power(int limit) {
  if (ec::setting("power") != "battery") return {};
  for (const ec::variant& each : ec::bundle_of<count_primes>().applicable(limit)) {
    if (std::ranges::count(each.traits(), "low_power") != 0) return each.name();
  }
  return {};
}
