#pragma once

#include <chrono>

namespace ec::detail::tool {

/// Seconds since some fixed time.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// How long a small fixed piece of work takes just now. It keeps every arithmetic unit busy, so it
/// slows with the clock rate, and when the core's other hardware thread has work, as it may on a
/// shared machine for seconds at a time.
double machine_pace();

/// What reading the clock adds to an interval.
double clock_overhead();

}  // namespace ec::detail::tool
