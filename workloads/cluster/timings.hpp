// What each job takes on each platform: from a stored model, or else from the work itself.
#pragma once

#include "workloads/cluster/platform_set.hpp"

namespace ec::detail::workloads {

class timings {
 public:
  timings(const platform_set& team, double benchmark_seconds)
      : team_(team), benchmark_seconds_(benchmark_seconds) {}

  /// The next job. `model` gives what is known of it, and gets what is learnt.
  void add_job(ec::work::task_model& model, std::uint64_t units);

  /// If the job has not been timed there, another platform's. Null if it has been on none.
  [[nodiscard]] const ec::work::platform_model* outlook(std::size_t platform,
                                                        std::size_t job) const;
  /// Whether it needs no more benchmarking there.
  [[nodiscard]] bool is_timed(std::size_t platform, std::size_t job) const;
  /// How many times longer than its outlook it has lately been taking.
  [[nodiscard]] double pace(std::size_t platform, std::size_t job) const;

  /// Once a job is timed, its outlook stays as it is until `refit`.
  void observe(std::size_t platform, std::size_t job, const part_outcome& seen);

  /// Fits the models that were not stored to all that has been observed, and stores them.
  void refit();

 private:
  struct record {
    ec::work::platform_model model{};
    bool was_stored = false;
    bool has_news = false;
    int shares = 0;
    reading total{};
    reading smallest{};
    /// Sums that forget.
    ec::work::timing lately{};
  };
  struct job_records {
    ec::work::task_model* model;
    std::map<std::size_t, record> platforms;
  };

  [[nodiscard]] const record* find(std::size_t platform, std::size_t job) const;
  void fit(std::size_t platform, record& seen) const;

  const platform_set& team_;
  double benchmark_seconds_;
  std::vector<job_records> jobs_;
};

/// What a line predicts for so many calls.
inline double total_of(const ec::work::linear_model& line, double units, double calls) {
  return (line.beta * units) + (line.gamma * calls);
}

}  // namespace ec::detail::workloads
