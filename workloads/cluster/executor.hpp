// Runs stretches of jobs to the end: keeps every platform supplied from a backlog, and keeps the
// results and the accounts. All of that is on the caller's thread.
#pragma once

#include "workloads/cluster/backlog.hpp"
#include "workloads/cluster/checkpoint.hpp"

namespace ec::detail::workloads {

class executor {
 public:
  executor(run_state& run, const std::filesystem::path& checkpoint_file);

  /// The results of each stretch. What they take is deducted from `limits`.
  std::vector<ledger> execute(std::string_view stage, std::span<const stretch> wanted,
                              limit_map& limits);

  /// Runs only as much of them as it takes to time their jobs on every platform.
  void benchmark(std::span<const stretch> wanted);

  /// Of all that has been executed.
  [[nodiscard]] const ec::work::summary& account() const { return account_; }

 private:
  struct flight;
  struct batch;

  void resume(batch& state);
  void drive(batch& state);
  void supply(std::size_t platform, batch& state);
  bool relieve(std::size_t platform, batch& state);
  [[nodiscard]] double patience(std::size_t platform, const flight& awaited) const;
  void receive(platform_set::arrival arrived, batch& state);
  void record(std::size_t platform, const assignment& piece, part_outcome& outcome, batch& state);
  void wind_down(batch& state);

  run_state& run_;
  checkpoint checkpoint_;
  ec::work::summary account_;
  /// For each platform, what its last share took besides its calls.
  std::vector<double> round_trips_;
  /// The most time that the calls of a part have taken on average.
  double longest_call_ = 0;
};

}  // namespace ec::detail::workloads
