// What the stages of one call to a cluster share: the jobs, their models, and what has failed.
#pragma once

#include <set>

#include "base/cancellation.hpp"
#include "workloads/cluster/timings.hpp"

namespace ec::detail::workloads {

inline constexpr double most_units = 0x1p44;

/// Some units of one job.
struct stretch {
  std::size_t job;
  std::uint64_t first;
  std::uint64_t count;
};

class run_state : immovable {
 public:
  /// Throws `std::invalid_argument` for a bad job.
  run_state(platform_set& workers, std::span<const packed_job> given, ec::work::models& known,
            const ec::work::run_options& chosen);
  ~run_state() { team.rest(); }

  [[nodiscard]] std::size_t platforms() const { return team.members().size(); }
  [[nodiscard]] const std::string& key(std::size_t job) const { return keys_[job]; }
  [[nodiscard]] ec::work::task_model& model(std::size_t job) const { return *models_[job]; }
  [[nodiscard]] const grid& cells(std::size_t job) const { return grids_[job]; }

  /// The outlook for a metric, or with null for time. Zero if there is none, or the platform has
  /// no such meter.
  [[nodiscard]] ec::work::linear_model line(std::size_t platform, std::size_t job,
                                            const std::string* metric = nullptr) const;
  [[nodiscard]] double predicted(std::size_t platform, const stretch& units,
                                 const std::string* metric = nullptr) const;
  /// The time, at the platform's latest pace.
  [[nodiscard]] double expected(std::size_t platform, const stretch& units) const {
    return predicted(platform, units) * times.pace(platform, units.job);
  }

  [[nodiscard]] bool can_run(std::size_t platform, std::size_t job) const {
    return !failed_.contains({platform, job});
  }
  /// Rules the platform out for this job, and reports that.
  void fail(std::size_t platform, std::size_t job, const std::string& why);
  /// Throws `std::runtime_error`, with the last failure, if the job has failed everywhere.
  void check_placeable(std::size_t job) const;

  platform_set& team;
  const packed_workload& kind;
  const std::span<const packed_job> jobs;
  const ec::work::run_options& options;
  const double start = now();
  timings times;

 private:
  uncancellable until_rested_;
  std::vector<std::string> keys_;
  std::vector<ec::work::task_model*> models_;
  std::vector<grid> grids_;
  std::set<std::pair<std::size_t, std::size_t>> failed_;
  std::map<std::size_t, std::string> last_failures_;
};

}  // namespace ec::detail::workloads
