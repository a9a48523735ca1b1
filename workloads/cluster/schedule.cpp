#include "workloads/cluster/schedule.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace ec::detail::workloads {
namespace {

using namespace ec::work;

/// Of a metric, or of time.
limit costs_of(const run_state& run, std::span<const stretch> wanted, const std::string* metric) {
  if (metric != nullptr) check_meter(run, *metric);
  const matrix nowhere(run.platforms(), std::vector<double>(wanted.size(), cannot));
  limit made{metric != nullptr ? *metric : "", 0, nowhere, nowhere};
  for (std::size_t j = 0; j < wanted.size(); ++j) {
    const auto [job, first, count] = wanted[j];
    run.check_placeable(job);
    for (std::size_t i = 0; i < run.platforms(); ++i) {
      if (!run.can_run(i, job)) continue;
      const double whole = run.predicted(i, wanted[j], metric);
      made.setup[i][j] = std::min(whole, run.line(i, job, metric).gamma);
      made.work[i][j] = whole - made.setup[i][j];
    }
  }
  return made;
}

double least_sum(const limit& costs) {
  double sum = 0;
  for (std::size_t j = 0; j < costs.work[0].size(); ++j) {
    double least = cannot;
    for (std::size_t i = 0; i < costs.work.size(); ++i)
      least = std::min(least, costs.work[i][j] + costs.setup[i][j]);
    sum += least;
  }
  return sum;
}

/// Each platform gets whole cells. What is left over goes to the one that takes least of the first
/// limit, so that rounding does not break it, or else to the fastest.
void divide(const run_state& run, const assignment& whole, const matrix& allocation,
            const matrix& costs, schedule& into) {
  const std::size_t j = whole.origin;
  std::vector<std::size_t> takers;
  for (std::size_t i = 0; i < run.platforms(); ++i) {
    if (allocation[i][j] > 0) takers.push_back(i);
  }
  std::ranges::stable_sort(takers, std::greater(), [&](std::size_t i) { return costs[i][j]; });
  const auto [job, first, count] = whole.units;
  double fraction = 0;
  std::uint64_t begin = first;
  for (const std::size_t i : takers) {
    fraction += allocation[i][j];
    const auto exact =
        static_cast<std::uint64_t>(std::round(fraction * static_cast<double>(count)));
    const std::uint64_t end = i == takers.back() || exact >= count
                                  ? first + count
                                  : std::max(begin, run.cells(job).around(first + exact).first);
    if (end > begin) into.queues[i].push_back({j, {job, begin, end - begin}});
    begin = end;
  }
}

}  // namespace

schedule make_schedule(const run_state& run, std::span<const stretch> wanted,
                       const limit_map& limits) {
  limit times = costs_of(run, wanted, nullptr);
  // Searching for longer than a hundredth of the run would seldom repay itself.
  const double patience = least_sum(times) / static_cast<double>(run.platforms()) / 100;
  problem posed{std::move(times.work), std::move(times.setup)};
  for (const auto& [metric, most] : limits)
    posed.limits.emplace_back(costs_of(run, wanted, &metric)).most = std::max(most, 0.0);
  const std::chrono::duration<double> time_limit(std::clamp(patience, 0.005, 30.0));
  const partitioning found = partition(posed, {run.options.method, time_limit, 0.005});

  schedule made{std::vector<std::vector<assignment>>(run.platforms()), found.makespan,
                found.lower_bound, found.totals};
  const matrix& costs = limits.empty() ? posed.work : posed.limits[0].work;
  for (std::size_t j = 0; j < wanted.size(); ++j)
    divide(run, {j, wanted[j]}, found.allocation, costs, made);
  return made;
}

double least_total(const run_state& run, std::span<const stretch> wanted,
                   const std::string& metric) {
  return least_sum(costs_of(run, wanted, &metric));
}

void check_meter(const run_state& run, const std::string& metric) {
  const auto has_meter = [&](const platform_set::member& each) {
    return std::ranges::count(each.meters, metric) != 0;
  };
  if (std::ranges::none_of(run.team.members(), has_meter))
    throw std::invalid_argument("no platform has a meter named " + shown(metric));
}

}  // namespace ec::detail::workloads
