#include "benchmarks/scheduling/work.hpp"

#include <sys/prctl.h>

#include <chrono>
#include <thread>

namespace work {

EC_VARIANT(nothing)
void nothing_at_all() {}

void simulate(std::size_t device, std::size_t kind, int units) {
  prctl(PR_SET_TIMERSLACK, 1);
  std::this_thread::sleep_for(std::chrono::microseconds(unit_costs[kind][device] * units));
}

EC_VARIANT(job)
EC_RANK(2)
EC_REQUIRES(ec::resource("gpu"))
void job_gpu(std::size_t kind, int units) { simulate(0, kind, units); }

EC_VARIANT(job)
EC_RANK(1)
EC_REQUIRES(ec::resource("fpga"))
void job_fpga(std::size_t kind, int units) { simulate(1, kind, units); }

EC_VARIANT(job)
EC_REQUIRES(ec::resource("dsp"))
void job_dsp(std::size_t kind, int units) { simulate(2, kind, units); }

}  // namespace work
