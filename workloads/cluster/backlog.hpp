// The units that are yet to run, and which of them a free platform gets.
//
// A job's first shares are its benchmarks. A small job ends within them. What is left of the large
// ones is partitioned once every platform has timed them, and meanwhile goes to whichever is free.
// After that a platform runs its own queue, and then takes from the back of the others'.
#pragma once

#include <deque>

#include "workloads/cluster/schedule.hpp"

namespace ec::detail::workloads {

struct order {
  std::vector<assignment> pieces{};
  bool is_benchmark = false;
  /// Whether its time is in `planned_seconds`.
  bool is_planned = false;
};

class backlog {
 public:
  /// What the shares take is for the caller to deduct from `limits`. With `only_benchmarks`, every
  /// job is timed everywhere, and nothing else is handed out.
  backlog(const run_state& run, const limit_map& limits, bool only_benchmarks);

  void add(const assignment& piece);

  /// About `seconds` of work, or none. `running` has how long each platform has been busy for.
  order take(std::size_t platform, double seconds, std::span<const double> running);

  /// An order is over, or is no longer waited for. `undone` has what is left of its pieces, and
  /// `begun` how many of those the platform got to.
  void settle(std::size_t platform, const order& given, std::span<const assignment> undone,
              std::size_t begun);

  /// Gives an order that is overdue to another platform, unless it cannot run it, or the limits
  /// forbid that.
  bool reassign(std::size_t from, std::size_t to, const order& given);

  /// Whether benchmarks are running, or are yet to.
  bool is_benchmarking();

  [[nodiscard]] double planned_seconds() const { return planned_seconds_; }

 private:
  struct lane {
    std::deque<assignment> queue{};
    /// It has timed all of `large_` before this.
    std::size_t timed = 0;
    /// How many pieces of unknown cost it gets at once.
    std::size_t appetite = 1;
    /// Its share is overdue, so nothing waits for its benchmarks.
    bool is_lost = false;
    bool is_benchmarking = false;
  };

  order take_fresh(std::size_t platform, double seconds);
  order take_benchmarks(std::size_t platform, double seconds);
  order take_unplanned(std::size_t platform, double seconds);
  order take_own(std::size_t platform, double seconds);
  order steal(std::size_t platform, double seconds, std::span<const double> running);

  void plan();
  [[nodiscard]] schedule schedule_for(std::span<const stretch> left, limit_map& limits) const;
  void unplan();
  bool skip_timed(std::size_t platform);
  [[nodiscard]] bool is_large(const assignment& piece) const;
  [[nodiscard]] double queued_seconds(std::size_t platform) const;
  [[nodiscard]] assignment front_of(assignment piece, double fraction) const;
  [[nodiscard]] assignment back_of(assignment piece, double fraction) const;
  /// Takes what moving these pieces would add from `slack_`, if it has that much.
  bool afford(std::size_t from, std::size_t to, std::span<const assignment> pieces);

  const run_state& run_;
  const limit_map& limits_;
  const limit_map first_limits_;
  const bool only_benchmarks_;
  /// Pieces that are small, or whose job has not been timed.
  std::deque<assignment> fresh_;
  /// Pieces for the next plan. Some may be empty.
  std::vector<assignment> large_;
  std::vector<lane> lanes_;
  /// What the plan leaves of each limit.
  limit_map slack_;
  /// For each job, the units that ran before any plan.
  std::map<std::size_t, std::uint64_t> benchmarked_;
  bool has_planned_ = false;
  double planned_seconds_ = 0;
};

}  // namespace ec::detail::workloads
