#pragma once

#include <array>
#include <ec/device.hpp>
#include <span>

namespace work {

EC_BUNDLE
void nothing(const double& a, const double& b, double& c);

EC_BUNDLE
void factor(std::size_t n, std::span<double> a);
EC_BUNDLE
void divide(std::size_t n, std::span<const double> l, std::span<double> a);
EC_BUNDLE
void square(std::size_t n, std::span<const double> a, std::span<double> c);
EC_BUNDLE
void update(std::size_t n, std::span<const double> a, std::span<const double> b,
            std::span<double> c);

ec::device_need a_sleeper();

/// On a SIMULATED device, whose uploads and kernels sleep for the same time.
EC_BUNDLE
void consume(std::span<const float> data);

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
