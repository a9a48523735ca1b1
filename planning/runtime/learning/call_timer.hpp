// Timing one real call, on a machine that has other work.
#pragma once

#include <sys/resource.h>

#include <ctime>

#include "base/clock.hpp"

namespace ec::detail::planning {

class call_timer {
 public:
  /// Leaving out the time that the thread spends preempted takes four system calls. A short call is
  /// seldom preempted, and then the cost model ignores it.
  void start(bool is_long) {
    if (is_long) before_ = usage::so_far();
    is_long_ = is_long;
    start_ = now();
  }

  [[nodiscard]] double seconds() const {
    const double taken = now() - start_;
    if (!is_long_) return taken;
    const usage after = usage::so_far();
    const bool only_preempted =
        after.preemptions != before_.preemptions && after.waits == before_.waits;
    return only_preempted ? std::min(after.seconds - before_.seconds, taken) : taken;
  }

 private:
  struct usage {
    double seconds;
    long waits;
    long preemptions;

    static usage so_far() {
      rusage counts{};
      timespec used{};
      getrusage(RUSAGE_THREAD, &counts);
      clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
      return {static_cast<double>(used.tv_sec) + (1e-9 * static_cast<double>(used.tv_nsec)),
              counts.ru_nvcsw, counts.ru_nivcsw};
    }
  };

  usage before_{};
  bool is_long_ = false;
  double start_ = 0;
};

}  // namespace ec::detail::planning
