#include <algorithm>

#include "workloads/cluster/accuracy.hpp"

namespace ec::detail::workloads {
namespace {

using namespace ec::work;

/// How many units the job should have in all, given what it has.
std::uint64_t target_of(const run_state& run, std::size_t job, const ledger& done) {
  const packed_job& wanted = run.jobs[job];
  if (wanted.units > 0) return wanted.units;
  // The margins make a further round rare.
  const task_model& model = run.model(job);
  const double needed = std::max(1.05 * model.accuracy->units_for(wanted.accuracy),
                                 static_cast<double>(wanted.least_units));
  const std::uint64_t planned = std::max(model.pilot, whole_units(run, job, needed));
  if (done.units() < planned) return planned;
  const double excess = error_of(run, job, done) / wanted.accuracy;
  if (excess <= 1) return done.units();
  return whole_units(run, job, 1.02 * excess * excess * static_cast<double>(done.units()));
}

/// Each job from its start, to `factor` times its accuracy.
std::vector<stretch> whole_jobs(const run_state& run, double factor) {
  std::vector<stretch> all;
  for (std::size_t job = 0; job < run.jobs.size(); ++job) {
    std::uint64_t units = run.jobs[job].units;
    if (units == 0) {
      const double needed = run.model(job).accuracy->units_for(factor * run.jobs[job].accuracy);
      const double least = std::max(static_cast<double>(run.kind.least_pilot),
                                    static_cast<double>(run.jobs[job].least_units) / factor);
      units = whole_units(run, job, std::max(needed, least));
    }
    all.push_back({job, 0, units});
  }
  return all;
}

std::vector<double> default_bounds(run_state& run, const std::string& metric) {
  if (metric.empty()) return {8, 4, 2, 1};
  const std::vector<stretch> all = whole_jobs(run, 1);
  limit_map limits = run.options.limits;
  limits.emplace(metric, 1e100);
  const auto index = static_cast<std::size_t>(std::distance(limits.begin(), limits.find(metric)));
  const double most = make_schedule(run, all, limits).totals[index];
  const double least = least_total(run, all, metric);
  std::vector<double> bounds;
  for (const double part : {0.0, 0.25, 0.5, 0.75, 1.0})
    bounds.push_back(std::lerp(least, most, part));
  return bounds;
}

curve_point point_at(run_state& run, const curve_options& wanted, double bound) {
  const std::vector<stretch> all = whole_jobs(run, wanted.metric.empty() ? bound : 1);
  limit_map limits = run.options.limits;
  if (!wanted.metric.empty()) limits[wanted.metric] = bound;
  const schedule planned = make_schedule(run, all, limits);
  curve_point point{bound, planned.seconds, planned.least_seconds};
  if (!wanted.measures) return point;

  executor runner(run, {});
  const double start = now();
  const std::vector<ledger> results = runner.execute("running", all, limits);
  point.measured_seconds = now() - start;
  double value = wanted.metric.empty() ? 0 : bound - limits[wanted.metric];
  for (std::size_t job = 0; wanted.metric.empty() && job < all.size(); ++job) {
    if (const double accuracy = run.jobs[job].accuracy; accuracy > 0)
      value = std::max(value, error_of(run, job, results[job]) / accuracy);
  }
  point.measured_value = value;
  return point;
}

}  // namespace

packed_cluster::packed_cluster(packed_workload kind, const ranks& all, std::vector<platform> own)
    : platforms_(std::make_unique<platform_set>(std::move(kind), all, std::move(own))) {}

packed_cluster::~packed_cluster() = default;

bool packed_cluster::serve() {
  if (!platforms_->leads()) platforms_->serve();
  return !platforms_->leads();
}

report<bytes> packed_cluster::run(std::span<const packed_job> jobs, const run_options& options) {
  run_state run(*platforms_, jobs, models, options);
  executor runner(run, options.checkpoint);
  std::vector<ledger> done = fit_accuracy_models(run, runner);
  limit_map limits = options.limits;
  for (bool is_topping_up = false;; is_topping_up = true) {
    std::vector<stretch> wanted;
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      const std::uint64_t target = target_of(run, job, done[job]);
      if (target > done[job].units())
        wanted.push_back({job, done[job].units(), target - done[job].units()});
    }
    if (wanted.empty()) break;
    std::vector<ledger> results;
    try {
      results = runner.execute("running", wanted, limits);
    } catch (const infeasible&) {
      // A limit counts for more than the last few percent of an accuracy.
      if (is_topping_up) break;
      throw;
    }
    for (std::size_t n = 0; n < wanted.size(); ++n)
      done[wanted[n].job].add(run.kind, std::move(results[n]));
  }
  report<bytes> made{runner.account()};
  for (const ledger& each : done) made.results.push_back(each.result(run.kind));
  made.seconds.measured = now() - run.start;
  return made;
}

curve packed_cluster::trade_off(std::span<const packed_job> jobs, const curve_options& wanted,
                                const run_options& options) {
  if (!std::ranges::all_of(wanted.bounds, [](double each) { return each >= 0 && each <= 1e100; }))
    throw std::invalid_argument("a curve's bound is not a number from 0 to 1e100");
  run_state run(*platforms_, jobs, models, options);
  executor pilots(run, options.checkpoint);
  fit_accuracy_models(run, pilots);
  executor(run, {}).benchmark(whole_jobs(run, 1));
  curve made{wanted.metric.empty() ? "error / accuracy" : wanted.metric, {}};
  for (const double bound :
       wanted.bounds.empty() ? default_bounds(run, wanted.metric) : wanted.bounds)
    made.points.push_back(point_at(run, wanted, bound));
  return made;
}

}  // namespace ec::detail::workloads
