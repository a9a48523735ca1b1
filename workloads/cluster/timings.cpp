#include "workloads/cluster/timings.hpp"

#include <algorithm>

namespace ec::detail::workloads {

using ec::work::platform_model;

void timings::add_job(ec::work::task_model& model, std::uint64_t units) {
  job_records& job = jobs_.emplace_back(job_records{&model, {}});
  for (std::size_t platform = 0; platform < team_.members().size(); ++platform) {
    const platform_set::member& on = team_.members()[platform];
    const auto found = model.platforms.find(on.name);
    if (found == model.platforms.end()) continue;
    const platform_model& stored = found->second;
    const auto has = [&](const std::string& meter) { return stored.metrics.contains(meter); };
    // One that was cut short by a small job says little of a larger one.
    const bool reaches =
        (units > 0 && units <= 10 * stored.benchmarked) ||
        stored.latency(static_cast<double>(stored.benchmarked)) >= benchmark_seconds_ / 4;
    if (reaches && std::ranges::all_of(on.meters, has)) job.platforms[platform] = {stored, true};
  }
}

const timings::record* timings::find(std::size_t platform, std::size_t job) const {
  const auto found = jobs_[job].platforms.find(platform);
  return found != jobs_[job].platforms.end() ? &found->second : nullptr;
}

const platform_model* timings::outlook(std::size_t platform, std::size_t job) const {
  if (const record* own = find(platform, job)) return &own->model;
  const auto& others = jobs_[job].platforms;
  return others.empty() ? nullptr : &others.begin()->second.model;
}

bool timings::is_timed(std::size_t platform, std::size_t job) const {
  const record* own = find(platform, job);
  return own != nullptr &&
         (own->was_stored || (own->shares > 1 && own->total.seconds >= benchmark_seconds_));
}

double timings::pace(std::size_t platform, std::size_t job) const {
  const record* own = find(platform, job);
  return own != nullptr && own->lately.predicted > 0 ? own->lately.measured / own->lately.predicted
                                                     : 1;
}

void timings::observe(std::size_t platform, std::size_t job, const part_outcome& seen) {
  const bool was_timed = is_timed(platform, job);
  record& own = jobs_[job].platforms[platform];
  const reading& taken = seen.total;
  const double expected = total_of(own.model.latency, taken.units, taken.calls);
  // The first share may have had a variant's first use, or an interruption.
  if (++own.shares == 2 && 2 * taken.seconds < expected) {
    own.total = {};
    own.smallest = {};
  }
  if (own.total.calls == 0 || seen.smallest.units < own.smallest.units)
    own.smallest = seen.smallest;
  own.total += taken;
  own.has_news = !own.was_stored;
  if (was_timed) {
    own.lately = {(own.lately.predicted / 2) + expected, (own.lately.measured / 2) + taken.seconds};
  } else {
    fit(platform, own);
  }
}

void timings::refit() {
  for (job_records& job : jobs_) {
    for (auto& [platform, own] : job.platforms) {
      if (!std::exchange(own.has_news, false)) continue;
      fit(platform, own);
      own.lately = {};
      job.model->platforms[team_.members()[platform].name] = own.model;
    }
  }
}

void timings::fit(std::size_t platform, record& seen) const {
  const reading& total = seen.total;
  const auto line = [&](double in_total, double in_smallest) {
    const ec::work::sample mean{total.units / total.calls, in_total / total.calls};
    // Calls of much the same size cannot tell a fixed cost from noise.
    if (3 * seen.smallest.units > mean.units) return ec::work::fit_linear({{mean}});
    // The smallest call is one reading, and a cold one. Alone, it must not explain a long run.
    const double least = in_smallest > 1.5 * mean.value ? 0 : std::min(in_smallest, mean.value);
    if (least * mean.units <= mean.value * seen.smallest.units)
      return ec::work::fit_linear({{mean}});
    return ec::work::fit_linear({{{seen.smallest.units, least}, mean}});
  };
  seen.model.latency = line(total.seconds, seen.smallest.seconds);
  seen.model.benchmarked = static_cast<std::uint64_t>(total.units);
  const std::vector<std::string>& meters = team_.members()[platform].meters;
  for (std::size_t k = 0; k < meters.size(); ++k)
    seen.model.metrics[meters[k]] = line(total.metrics[k], seen.smallest.metrics[k]);
}

}  // namespace ec::detail::workloads
