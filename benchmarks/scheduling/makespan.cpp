#include <ec/scheduler.hpp>
#include <random>
#include <thread>

#include "base/clock.hpp"
#include "benchmarks/ratios.hpp"
#include "benchmarks/scheduling/sections.hpp"
#include "benchmarks/scheduling/work.hpp"
#include "planning/runtime/experience.hpp"

namespace {

using ec::detail::least_time;

using job_list = std::vector<std::pair<std::size_t, int>>;

/// The optimum if jobs could be divided, by its dual: for any weights on the devices that sum to
/// one, no schedule beats the sum of each job's least weighted cost.
double lower_bound(const job_list& jobs) {
  constexpr int steps = 300;
  double best = 0;
  for (int a = 0; a <= steps; ++a) {
    for (int b = 0; a + b <= steps; ++b) {
      double sum = 0;
      for (const auto& [kind, units] : jobs) {
        const auto& costs = work::unit_costs[kind];
        sum += units * std::min({a * costs[0], b * costs[1], (steps - a - b) * costs[2]});
      }
      best = std::max(best, sum / steps * 1e-6);
    }
  }
  return best;
}

/// Plain calls from a thread for each device: each takes the best-ranked device that is free.
void greedily(const job_list& jobs) {
  std::atomic<std::size_t> next{0};
  std::vector<std::jthread> threads;
  for (std::size_t i = 0; i < work::devices.size(); ++i) {
    threads.emplace_back([&] {
      for (std::size_t mine = next++; mine < jobs.size(); mine = next++)
        work::job(jobs[mine].first, jobs[mine].second);
    });
  }
}

bool judge_makespan(const char* name, const job_list& jobs) {
  const double bound = lower_bound(jobs);
  std::array<std::vector<double>, 3> ratios;
  for (int round = 0; round < 3; ++round) {
    ec::scheduler tasks;
    const auto schedule = [&] {
      for (const auto& [kind, units] : jobs)
        tasks.submit(ec::bundle_of<work::job>().bind(kind, units));
      tasks.wait();
    };
    // A process remembers what any scheduler has learned.
    using ec::detail::planning::experience;
    experience::access(experience::of(ec::bundle_of<work::job>().state()), true)->records.clear();
    ratios[0].push_back(least_time(1, schedule) / bound);
    ratios[1].push_back(least_time(1, schedule) / bound);
    ratios[2].push_back(least_time(1, [&] { greedily(jobs); }) / bound);
  }
  std::printf("\n%zu jobs on three SIMULATED devices, %s; the lower bound is %.2f s\n", jobs.size(),
              name, bound);
  const bool cold =
      bench::judge("  first to finish, knowing nothing at the start", median(ratios[0]), 1.1, "x");
  const bool warm = bench::judge("  first to finish, a second time", median(ratios[1]), 1.1, "x");
  bench::judge("  greedy dispatch", median(ratios[2]), 0, "x");
  return cold && warm;
}

}  // namespace

bool judge_makespans() {
  for (const char* each : work::devices) ec::define_resource(each, 1);
  std::mt19937 random(1);
  job_list jobs(900);
  for (auto& [kind, units] : jobs) kind = random() % 3, units = 4 + static_cast<int>(random() % 9);
  const bool mixed = judge_makespan("shuffled", jobs);
  std::ranges::sort(jobs);
  return judge_makespan("sorted by kind", jobs) && mixed;
}
