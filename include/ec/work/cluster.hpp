// Runs divisible tasks across platforms and ranks. Dependency: ecbundle-work.
// See docs/partitioning.md.
#pragma once

#include <ec/work/curve.hpp>
#include <ec/work/models.hpp>
#include <ec/work/platform.hpp>
#include <ec/work/workload.hpp>

namespace ec {
namespace detail::workloads {

/// A `workload` on bytes. A task is unpacked once for many calls.
struct packed_workload {
  std::string name;
  std::function<std::function<bytes(std::uint64_t, std::uint64_t)>(const bytes& task)> bind;
  std::function<bytes(const bytes&, const bytes&)> merge;
  std::uint64_t least_pilot;
  std::uint64_t most_pilot;
  std::function<double(const bytes&)> error{};
  std::function<std::uint64_t(const bytes& task)> grain{};
};

using packed_job = ec::work::job<bytes>;

class platform_set;

/// A cluster, with tasks and results as bytes.
class EC_API packed_cluster {
 public:
  packed_cluster(packed_workload kind, const ranks& all, std::vector<ec::work::platform> own);
  ~packed_cluster();

  bool serve();
  ec::work::report<bytes> run(std::span<const packed_job> jobs,
                              const ec::work::run_options& options);
  ec::work::curve trade_off(std::span<const packed_job> jobs, const ec::work::curve_options& wanted,
                            const ec::work::run_options& options);

  ec::work::models models;

 private:
  std::unique_ptr<platform_set> platforms_;
};

}  // namespace detail::workloads

namespace work {

/// Every rank makes one, and calls `serve`. The first rank then leads.
template <class Task, class Result>
class cluster {
 public:
  explicit cluster(const workload<Task, Result>& kind, const ranks& all = {})
      : cluster(kind, all, default_platforms(all)) {}
  /// `own` are this rank's platforms. It may have none.
  cluster(const workload<Task, Result>& kind, const ranks& all, std::vector<platform> own)
      : packed_(erased(kind), all, std::move(own)) {}

  /// On the first rank, returns false at once. On the others, runs shares until the first rank's
  /// cluster is destroyed, and returns true.
  bool serve() { return packed_.serve(); }

  /// What has been fitted so far. Assign stored ones, and only what they lack is measured.
  [[nodiscard]] work::models& models() { return packed_.models; }

  /// Throws `std::invalid_argument` for a bad job, `infeasible` if the limits cannot be kept, and
  /// `std::runtime_error` when a job has failed on every platform.
  report<Result> run(const std::vector<job<Task>>& jobs, const run_options& options = {}) {
    const report<detail::bytes> done = packed_.run(erased(jobs), options);
    report<Result> typed{done};
    for (const auto& each : done.results) typed.results.push_back(detail::unpacked<Result>(each));
    return typed;
  }

  /// The least time under each of several bounds, by the epsilon-constraint method.
  curve trade_off(const std::vector<job<Task>>& jobs, const curve_options& wanted = {},
                  const run_options& options = {}) {
    return packed_.trade_off(erased(jobs), wanted, options);
  }

 private:
  static detail::workloads::packed_workload erased(const workload<Task, Result>& kind) {
    using namespace detail;
    const auto bind = [run = kind.run](const bytes& task) {
      return [&run, given = unpacked<Task>(task)](std::uint64_t first, std::uint64_t count) {
        return packed(run(given, first, count));
      };
    };
    const auto merge = [merge = kind.merge](const bytes& a, const bytes& b) {
      return packed(merge(unpacked<Result>(a), unpacked<Result>(b)));
    };
    workloads::packed_workload made{kind.name, bind, merge, kind.least_pilot, kind.most_pilot};
    if (kind.error)
      made.error = [error = kind.error](const bytes& of) { return error(unpacked<Result>(of)); };
    if (kind.grain)
      made.grain = [grain = kind.grain](const bytes& of) { return grain(unpacked<Task>(of)); };
    return made;
  }

  static std::vector<detail::workloads::packed_job> erased(const std::vector<job<Task>>& jobs) {
    std::vector<detail::workloads::packed_job> all;
    for (const auto& [name, task, accuracy, units, least_units] : jobs)
      all.push_back({name, detail::packed(task), accuracy, units, least_units});
    return all;
  }

  detail::workloads::packed_cluster packed_;
};

}  // namespace work
}  // namespace ec
