#include "workloads/cluster/accuracy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace ec::detail::workloads {
namespace {

/// The standard error of alpha squared, as a fraction of it.
double uncertainty(std::span<const ec::work::sample> samples, double alpha) {
  double scatter = 0;
  double total = 0;
  for (const auto [units, error] : samples) {
    scatter += units * std::pow((error * error * units / (alpha * alpha)) - 1, 2);
    total += units;
  }
  return std::sqrt(scatter / static_cast<double>(samples.size() - 1) / total);
}

/// A rare event shows as a large uncertainty, or as no error at all.
bool settles(run_state& run, std::size_t job, std::span<const ec::work::sample> samples,
             std::uint64_t units) {
  const ec::work::accuracy_model fitted = ec::work::fit_accuracy(samples);
  const bool is_accurate = fitted(static_cast<double>(units)) <= run.jobs[job].accuracy;
  const std::uint64_t least = run.jobs[job].least_units;
  const bool is_known =
      (is_accurate && least > 0 && units >= least) ||
      (fitted.alpha > 0 && uncertainty(samples, fitted.alpha) <= (is_accurate ? 0.25 : 0.05));
  if (!is_known && 2 * units <= run.kind.most_pilot) return false;
  run.model(job).accuracy = fitted;
  run.model(job).pilot = units;
  return true;
}

}  // namespace

std::vector<ledger> fit_accuracy_models(run_state& run, executor& runner) {
  std::vector<ledger> done(run.jobs.size());
  std::vector<std::vector<ec::work::sample>> samples(run.jobs.size());
  std::vector<std::size_t> open;
  for (std::size_t job = 0; job < run.jobs.size(); ++job) {
    if (run.jobs[job].accuracy > 0 && !run.model(job).accuracy) open.push_back(job);
  }
  while (!open.empty()) {
    const std::uint64_t first = done[open[0]].units();
    const std::uint64_t count = first > 0 ? first / pilot_batches : run.cells(open[0]).batch;
    std::vector<stretch> wanted;
    for (const std::size_t job : open) {
      for (std::size_t b = 0; b < pilot_batches; ++b)
        wanted.push_back({job, first + (b * count), count});
    }
    limit_map none;
    std::vector<ledger> results = runner.execute("sampling", wanted, none);
    for (std::size_t n = 0; n < wanted.size(); ++n) {
      const std::size_t job = wanted[n].job;
      samples[job].push_back({static_cast<double>(count), error_of(run, job, results[n])});
      done[job].add(run.kind, std::move(results[n]));
    }
    std::erase_if(
        open, [&](std::size_t job) { return settles(run, job, samples[job], done[job].units()); });
  }
  return done;
}

double error_of(const run_state& run, std::size_t job, const ledger& done) {
  const double error = run.kind.error(done.result(run.kind));
  if (error >= 0 && error <= 1e40) return error;
  throw std::runtime_error(
      fmt::format("job {} has an error of {}", shown(run.jobs[job].name), error));
}

std::uint64_t whole_units(const run_state& run, std::size_t job, double units) {
  if (!(units <= most_units)) {
    throw std::invalid_argument(
        fmt::format("job {} would take {:.2g} units for its accuracy, and "
                    "the most is 2^44",
                    shown(run.jobs[job].name), units));
  }
  const double step = std::exp2(std::max(0, std::ilogb(std::max(units, 1.0)) - 4));
  return static_cast<std::uint64_t>(std::max(2.0, std::ceil(units / step) * step));
}

}  // namespace ec::detail::workloads
