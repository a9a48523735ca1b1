// What a task costs beside StarPU, and how close a schedule comes to the best possible.
#include <starpu.h>

#include <algorithm>
#include <ec/scheduler.hpp>
#include <random>
#include <thread>

#include "benchmarks/ratios.hpp"
#include "benchmarks/scheduling/work.hpp"
#include "planning/runtime/experience.hpp"

namespace {

template <class Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// Microseconds for each task, in a batch or waiting for each.
double ours(ec::scheduler& tasks, int count, bool each_awaited) {
  return 1e6 / count * seconds_for([&] {
           for (int i = 0; i < count; ++i) {
             const auto submitted = tasks.submit(ec::bundle_of<work::nothing>().bind());
             if (each_awaited) submitted.wait();
           }
           tasks.wait();
         });
}

double starpu(int count, bool each_awaited) {
  static starpu_codelet empty = [] {
    starpu_codelet made;
    starpu_codelet_init(&made);
    made.cpu_funcs[0] = [](void** /*buffers*/, void* /*argument*/) {};
    return made;
  }();
  starpu_resume();  // Its workers poll, and would take the cores from ours.
  const double seconds = seconds_for([&] {
    for (int i = 0; i < count; ++i) {
      starpu_task* made = starpu_task_create();
      made->cl = &empty;
      made->synchronous = each_awaited;
      if (starpu_task_submit(made) != 0) std::abort();
    }
    starpu_task_wait_for_all();
  });
  starpu_pause();
  return 1e6 * seconds / count;
}

bool judge_overhead() {
  setenv("STARPU_SILENT", "1", 0);
  setenv("STARPU_NOPENCL", "0", 0);
  if (starpu_init(nullptr) != 0) std::abort();
  starpu_pause();
  ec::scheduler tasks;
  std::array<std::vector<double>, 6> times;
  constexpr int rounds = 15;
  for (int round = 0; round < rounds; ++round) {
    times[0].push_back(ours(tasks, 10'000, false));
    times[1].push_back(starpu(10'000, false));
    times[2].push_back(ours(tasks, 100'000, false));
    times[3].push_back(starpu(100'000, false));
    times[4].push_back(ours(tasks, 2'000, true));
    times[5].push_back(starpu(2'000, true));
  }
  starpu_resume();
  starpu_shutdown();
  bool met = true;
  const std::array<std::string, 3> cases{"in a batch of 10,000", "in a batch of 100,000",
                                         "submitted and awaited"};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    bench::judge(("an empty task, " + cases[i]).c_str(), median(times[2 * i]), 0, " us");
    bench::judge("  StarPU", median(times[(2 * i) + 1]), 0, " us");
    met =
        bench::judge("  ratio", median(times[2 * i]) / median(times[(2 * i) + 1]), 0.5, "x") && met;
  }
  return bench::judge("a task of 100,000 / one of 10,000", median(times[2]) / median(times[0]), 1.1,
                      "x") &&
         met;
}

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
    ratios[0].push_back(seconds_for(schedule) / bound);
    ratios[1].push_back(seconds_for(schedule) / bound);
    ratios[2].push_back(seconds_for([&] { greedily(jobs); }) / bound);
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

int main() {
  const bool cheap = judge_overhead();
  for (const char* each : work::devices) ec::define_resource(each, 1);
  std::mt19937 random(1);
  job_list jobs(900);
  for (auto& [kind, units] : jobs) kind = random() % 3, units = 4 + static_cast<int>(random() % 9);
  const bool mixed = judge_makespan("shuffled", jobs);
  std::ranges::sort(jobs);
  return judge_makespan("sorted by kind", jobs) && mixed && cheap ? 0 : 1;
}
