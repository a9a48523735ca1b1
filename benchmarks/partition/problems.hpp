// The problems of Inggs, Thomas and Luk, "A Domain Specific Approach to High Performance
// Heterogeneous Computing". Its platforms are simulated: a path takes its operations over the
// platform's rate, and a share takes one round trip besides.
#pragma once

#include <algorithm>
#include <ec/work/partition.hpp>
#include <random>

namespace bench {

/// Table 1.
inline constexpr struct {
  double gigaflops, round_trip_ms;
} paper_platforms[] = {{5.916, 0.024},    {27.002, 0.380},   {0.049, 2.463},   {11.523, 3300},
                       {12.269, 88.859},  {4.913, 88.216},   {12.2, 157.1},    {4.926, 159.578},
                       {6.022, 111.232},  {212.798, 0.269},  {250.027, 0.278}, {70.85, 3300},
                       {441.274, 88.216}, {406.23, 159.578}, {114.59, 0.217},  {161.074, 0.299}};

/// Table 2.
inline constexpr struct {
  std::size_t count;
  double kiloflops;
} paper_tasks[] = {{10, 139.267}, {10, 139.266}, {10, 143.36}, {5, 143.361}, {25, 319.492},
                   {29, 319.491}, {29, 323.585}, {5, 323.586}, {5, 315.395}};

/// The 128 tasks on the 16 platforms, `copies` times over. Each task needs `paths`, times a factor
/// within `spread` of one; the platforms of further copies differ by up to a fifth.
inline ec::work::problem paper_cluster(double paths, double spread, std::size_t copies = 1) {
  std::mt19937_64 random(1);
  const auto within = [&](double factor) {
    return std::pow(factor, std::uniform_real_distribution(-1.0, 1.0)(random));
  };
  std::vector<double> operations;
  for (const auto [count, kiloflops] : paper_tasks) {
    for (std::size_t n = 0; n < count * copies; ++n)
      operations.push_back(1e3 * kiloflops * paths * within(spread));
  }
  ec::work::problem made;
  for (std::size_t copy = 0; copy < copies; ++copy) {
    for (const auto [gigaflops, round_trip_ms] : paper_platforms) {
      const double rate = 1e9 * gigaflops * within(copy > 0 ? 1.2 : 1);
      for (double& each : made.work.emplace_back(operations)) each /= rate;
      made.setup.emplace_back(operations.size(), round_trip_ms / 1e3);
    }
  }
  return made;
}

/// Table 3.
inline constexpr struct synthetic_case {
  const char* name;
  double platform_range, task_range, consistency;
} synthetic_cases[] = {{"Hom-Con", 10, 100, 1},
                       {"Het-Con", 100, 3000, 1},
                       {"Het-Mix", 100, 3000, 0.5},
                       {"Het-Inc", 100, 3000, 0}};

/// By Braun's method of ranges. The setups are another such matrix, times `setup_ratio`.
inline ec::work::problem synthetic(const synthetic_case& kind, std::size_t platforms,
                                   std::size_t tasks, double setup_ratio) {
  std::mt19937_64 random(1);
  const auto up_to = [&](double most) { return std::uniform_real_distribution(1.0, most)(random); };
  const auto draw = [&](double scale) {
    ec::work::matrix made(platforms, std::vector<double>(tasks));
    std::vector<double> times(platforms);
    for (std::size_t j = 0; j < tasks; ++j) {
      const double base = scale * up_to(kind.task_range);
      for (double& each : times) each = base * up_to(kind.platform_range);
      if (static_cast<double>(j) < kind.consistency * static_cast<double>(tasks))
        std::ranges::sort(times);
      for (std::size_t i = 0; i < platforms; ++i) made[i][j] = times[i];
    }
    return made;
  };
  return {draw(1), draw(setup_ratio)};
}

}  // namespace bench
