// What must hold for any bytes at all, for the tests and for libFuzzer.
#pragma once

#include "planning/runtime/read.hpp"
#include "planning/runtime/write.hpp"

namespace test {

enum class reading : std::uint8_t { refused, accepted, broken };

/// They are refused in one line; or else they give usable curves, and are written back with no
/// loss.
inline reading try_to_read(std::string_view bytes) {
  using namespace ec::detail;
  using namespace ec::detail::planning;
  plan_contents plan;
  try {
    plan = parse_plan(bytes);
  } catch (const bad_plan& failure) {
    const std::string_view why = failure.what();
    return !why.empty() && why.find('\n') == std::string_view::npos ? reading::refused
                                                                    : reading::broken;
  }
  for (const machine_entry& machine : plan) {
    for (const bundle_entry& bundle : machine.bundles) {
      for (const variant_entry& variant : bundle.variants) {
        for (const profile& each : variant.profiles) {
          for (const double metric : {0.0, 0.3, 100.0, 1e300}) {
            const double seconds = each.points.empty() ? 0 : seconds_at(each.points, metric);
            if (!std::isfinite(seconds) || seconds < 0) return reading::broken;
          }
        }
      }
    }
  }
  const std::string text = plan_text(plan);
  return plan_text(parse_plan(text)) == text ? reading::accepted : reading::broken;
}

}  // namespace test
