// Whether a loop is worth waking the workers for. Handing work to one that still spins takes under
// a microsecond, but waking one can take a virtual machine's thread 200.
#pragma once

#include <algorithm>

#include "base/wait.hpp"

namespace ec::detail::loops {

/// For one thread's loops, of those that would gain from workers that are awake. All in seconds.
class wakeup_policy {
 public:
  /// Loops that follow each other so closely that the workers would stay awake count as one.
  bool begin(double now, double work) {
    if (now - ended_ > spin_seconds) burst_began_ = now;
    // Until `end` says better. A loop is slower than its estimate.
    ended_ = now + (4 * work);
    if (now - burst_began_ + work >= 4 * wake_) return true;
    // So that a cost that is too high is measured again, at a fiftieth of the loops' time.
    wake_ -= work / 200;
    return false;
  }

  void end(double now) { ended_ = now; }

  [[nodiscard]] bool are_workers_asleep(double now) const {
    return now - workers_ended_ > spin_seconds;
  }
  void end_on_workers(double now) { workers_ended_ = now; }
  void learn(double wake_took) { wake_ += (std::min(wake_took, dearest_wake) - wake_) / 4; }

 private:
  /// Anything longer was the thread's start, or an interruption.
  static constexpr double dearest_wake = 250e-6;

  double wake_ = 100e-6;
  double burst_began_ = 0;
  double ended_ = 0;
  double workers_ended_ = 0;
};

inline constinit thread_local wakeup_policy wakeups;

}  // namespace ec::detail::loops
