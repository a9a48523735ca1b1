#pragma once

#include <array>
#include <ec/bundle.hpp>

namespace work {

EC_BUNDLE
void nothing();

/// SIMULATED devices: counted resources, on which a variant sleeps for a known time.
inline constexpr std::array devices{"gpu", "fpga", "dsp"};

/// Microseconds for one unit of each kind of job, on each device.
inline constexpr std::array<std::array<int, 3>, 3> unit_costs{
    {{200, 1500, 2400}, {900, 300, 1500}, {600, 900, 750}}};

EC_BUNDLE
EC_METRIC(units)
EC_PLAN_KEY(kind)
void job(std::size_t kind, int units);

}  // namespace work
