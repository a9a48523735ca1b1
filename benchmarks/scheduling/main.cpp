// Tasks with dependencies beside StarPU and OpenMP, and how good the schedules are.
// usage: scheduling-benchmark [empty] [growth] [cholesky] [overlap] [makespan]
#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <thread>

#include "benchmarks/ratios.hpp"
#include "benchmarks/scheduling/runtimes.hpp"
#include "benchmarks/scheduling/sections.hpp"

namespace {

using timing = std::function<double()>;

/// The median of each, as they take turns.
std::vector<double> medians(int rounds, const std::vector<timing>& all) {
  std::vector<std::vector<double>> times(all.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      // OpenMP's threads spin for a while after their work.
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
      times[i].push_back(all[i]());
    }
  }
  std::vector<double> middle(all.size());
  std::ranges::transform(times, middle.begin(), median);
  return middle;
}

/// `fresh()` gives the work for one run.
template <class Fresh>
bool race(const std::string& name, const Fresh& fresh, int rounds, double scale, const char* unit,
          double to_starpu) {
  constexpr std::array policies{"eager", "prio", "ws", "lws", "dmda"};
  std::vector<timing> trials;
  for (const char* each : policies)
    trials.emplace_back([&, each] { return graphs::starpu(fresh(), each); });
  const std::vector<double> tried = medians(3, trials);
  const auto best = static_cast<std::size_t>(std::ranges::min_element(tried) - tried.begin());
  const std::vector<double> times =
      medians(rounds, {[&] { return graphs::ours(fresh()); }, trials[best],
                       [&] { return graphs::openmp(fresh()); }});
  std::printf("%s: %.3g%s; StarPU (%s) %.3g; OpenMP %.3g\n", name.c_str(), times[0] * scale, unit,
              policies.at(best), times[1] * scale, times[2] * scale);
  const bool met = bench::judge("  to StarPU", times[0] / times[1], to_starpu, "x");
  return bench::judge("  to OpenMP", times[0] / times[2], 1, "x") && met;
}

bool judge_empty_tasks() {
  bool met = true;
  for (const std::size_t width : {1UL, 64UL, 1000UL}) {
    const graphs::chains work{100'000, width};
    met &= race(
        "an empty task with three arguments, in " + std::to_string(width) + " chains",
        [&] { return work; }, 9, 1e6 / 1e5, " us", 0.25);
  }
  return met;
}

bool judge_growth() {
  const std::vector<double> times =
      medians(21, {[] { return graphs::ours({10'000, 64}) / 1e4; },
                   [] { return graphs::ours({1'000'000, 64}) / 1e6; }});
  return bench::judge("a task of a million / one of 10,000", times[1] / times[0], 1.1, "x");
}

bool judge_cholesky() {
  constexpr std::size_t order = 4096;
  bool met = true;
  for (const std::size_t n : {256UL, 32UL}) {
    graphs::matrix given{n, order / n,
                         std::vector<double>(graphs::matrix::index(order / n, 0) * n * n)};
    for (std::size_t i = 0; i < order; ++i) {
      for (std::size_t j = 0; j <= i; ++j)
        given.at(graphs::matrix::index(i / n, j / n))[(j % n * n) + (i % n)] =
            i == j ? double{order} : std::sin(static_cast<double>(i * j));
    }
    graphs::matrix a = given;
    graphs::openmp(a);
    const std::vector<double> expected = a.values;
    const auto fresh = [&]() -> graphs::matrix& {
      if (a.values != expected) std::puts("the runtimes' results differ"), std::exit(1);
      return a = given;
    };
    met &= race("Cholesky of 4,096 doubles, in tiles of " + std::to_string(n), fresh, 15, 1e3,
                " ms", n == 32 ? 1 / 1.3 : 1);
  }
  return met;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> wanted(argv + 1, argv + argc);
  bool met = true;
  for (const auto& [name, judge] : {std::pair("empty", &judge_empty_tasks),
                                    {"growth", judge_growth},
                                    {"cholesky", judge_cholesky},
                                    {"overlap", judge_overlap},
                                    {"makespan", judge_makespans}}) {
    if (wanted.empty() || std::ranges::count(wanted, name) != 0) met &= judge();
  }
  return met ? 0 : 1;
}
