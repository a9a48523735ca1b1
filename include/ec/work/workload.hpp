// What a cluster is asked to do, and what it says of it. See docs/partitioning.md.
#pragma once

#include <ec/work/partition.hpp>
#include <filesystem>
#include <functional>
#include <map>

namespace ec::work {

/// A kind of task that is divided into numbered units. `Task` and `Result` must be types that
/// `ec::ranks::all_gather` takes.
template <class Task, class Result>
struct workload {
  /// Stored models and checkpoints serve only this name: change it when results change.
  std::string name;
  /// The units from `first` on. It is called on several threads, and may throw. If a call seems
  /// to have hung, the same one is made on another platform.
  std::function<Result(const Task&, std::uint64_t first, std::uint64_t count)> run;
  /// Of two adjacent ranges, in order. It too is called on several threads.
  std::function<Result(const Result&, const Result&)> merge;
  /// Such as half of a confidence interval. Needed for jobs that have an accuracy.
  std::function<double(const Result&)> error{};
  /// The fewest and the most units on which the accuracy of a task is fitted.
  std::uint64_t least_pilot = 1 << 10;
  std::uint64_t most_pilot = 1 << 20;
  /// How many units it takes to make a call of `run` worth its fixed cost. Without it, a job is
  /// about a thousand calls. It must depend on the task alone.
  std::function<std::uint64_t(const Task&)> grain{};
};

/// It has either an accuracy or a number of units, which is at most 2^44.
template <class Task>
struct job {
  std::string name;
  Task task;
  /// The error to get down to.
  double accuracy = 0;
  std::uint64_t units = 0;
  /// With an accuracy: the error is believed from so many units on, and not before.
  std::uint64_t least_units = 0;
};

struct progress {
  /// "benchmarking", "sampling" or "running".
  std::string_view stage;
  double fraction;
};

struct run_options {
  work::method method = method::anneal;
  /// A job's first shares on a platform are its benchmark, until they have taken this long.
  std::chrono::duration<double> benchmark_time{0.004};
  /// The most of each metric that the run may take, pilots aside.
  std::map<std::string, double> limits{};
  /// Finished shares are added to this file, and those that it has are not run again.
  std::filesystem::path checkpoint{};
  /// These are called on the thread that runs the jobs.
  std::function<void(const progress&)> on_progress{};
  std::function<void(const std::string& what)> on_failure{};
  /// If false, a checkpoint that cannot be used goes to `on_failure`, and the run goes on.
  bool needs_checkpoint = true;
};

struct timing {
  double predicted = 0;
  double measured = 0;
};

/// Over all platforms, or over all jobs.
struct usage {
  std::uint64_t units = 0;
  timing seconds{};
};

struct summary {
  /// Of the whole call, with its benchmarks, pilots and partitioning.
  timing seconds{};
  std::vector<usage> jobs{};
  std::map<std::string, usage> platforms{};
  std::map<std::string, timing> metrics{};
  /// Units that were found in the checkpoint.
  std::uint64_t resumed = 0;
};

template <class Result>
struct report : summary {
  /// In the order of the jobs.
  std::vector<Result> results{};
};

}  // namespace ec::work
