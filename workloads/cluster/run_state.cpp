#include "workloads/cluster/run_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace ec::detail::workloads {
namespace {

void check(const packed_job& job, const packed_workload& kind) {
  const auto refuse = [&](std::string_view why) {
    throw std::invalid_argument(fmt::format("job {} {}", shown(job.name), why));
  };
  if (!(job.accuracy >= 0) || (job.accuracy > 0) == (job.units > 0))
    refuse("needs either a positive accuracy or a number of units");
  if (static_cast<double>(job.units) > most_units) refuse("has more than 2^44 units");
  if (job.accuracy > 0 && !kind.error) refuse("has an accuracy, but its workload has no `error`");
}

grid grid_of(const packed_job& job, const packed_workload& kind) {
  const std::uint64_t grain = kind.grain ? kind.grain(job.task) : 1;
  return {job.units, std::max<std::uint64_t>(2, kind.least_pilot / pilot_batches),
          std::bit_ceil(std::min(grain, static_cast<std::uint64_t>(most_units)))};
}

}  // namespace

run_state::run_state(platform_set& workers, std::span<const packed_job> given,
                     ec::work::models& known, const ec::work::run_options& chosen)
    : team(workers),
      kind(workers.kind()),
      jobs(given),
      options(chosen),
      times(workers, chosen.benchmark_time.count()) {
  if (!team.leads()) throw std::logic_error("only the first rank leads; the others call serve()");
  for (const packed_job& job : jobs) check(job, kind);
  for (const packed_job& job : jobs) {
    keys_.push_back(fingerprint_text(hash_of(kind.name, job.task)));
    models_.push_back(&known[keys_.back()]);
    models_.back()->name = job.name;
    grids_.push_back(grid_of(job, kind));
    times.add_job(*models_.back(), job.units);
  }
}

ec::work::linear_model run_state::line(std::size_t platform, std::size_t job,
                                       const std::string* metric) const {
  const ec::work::platform_model* model = times.outlook(platform, job);
  if (model == nullptr) return {};
  if (metric == nullptr) return model->latency;
  const bool is_metered = model->metrics.contains(*metric) &&
                          std::ranges::count(team.members()[platform].meters, *metric) != 0;
  return is_metered ? model->metrics.at(*metric) : ec::work::linear_model();
}

double run_state::predicted(std::size_t platform, const stretch& units,
                            const std::string* metric) const {
  return total_of(line(platform, units.job, metric), static_cast<double>(units.count),
                  cells(units.job).calls_in(units.first, units.count));
}

void run_state::fail(std::size_t platform, std::size_t job, const std::string& why) {
  if (!failed_.emplace(platform, job).second) return;
  std::string& said = last_failures_[job];
  said = fmt::format("on {}: {}", team.members()[platform].name, why);
  if (options.on_failure)
    options.on_failure(fmt::format("job {} failed {}", shown(jobs[job].name), said));
}

void run_state::check_placeable(std::size_t job) const {
  for (std::size_t platform = 0; platform < platforms(); ++platform) {
    if (can_run(platform, job)) return;
  }
  throw std::runtime_error(fmt::format("job {} has failed on every platform, last {}",
                                       shown(jobs[job].name), last_failures_.at(job)));
}

}  // namespace ec::detail::workloads
