// Which variant a learning bundle should time next, and which is best, for one key. There is no
// clock or thread here, and the caller has the lock of the bundle's experience.
#pragma once

#include <map>

#include "planning/runtime/experience.hpp"
#include "resources/devices/warmup.hpp"

namespace ec::detail::planning {

/// A variant, with some resources.
struct contender {
  candidate step;
  /// Null until it is known what it gets.
  track_record* record = nullptr;
  /// Its clauses want other resources than these, or another contender stands for it.
  bool is_retired = false;
  bool has_run = false;
  /// A long trial of it is under way.
  std::atomic<bool> is_on_trial{false};
  /// Set if it leases a device, and may be tried there.
  std::optional<device_warmup> warmup{};

  [[nodiscard]] bool is_measured() const { return record != nullptr && !record->times.empty(); }
};

/// Calls of about one size. Each look at them times the leader, and whatever is in doubt or due.
struct heat {
  struct standing {
    double tried_at = 0;
    /// In this look.
    unsigned misses = 0;
    /// When it was last wanted, it could not run.
    bool was_missed = false;
  };

  double metric;
  /// The order that a plan gives them, or else the usual one.
  const std::vector<candidate>* planned;
  double seen_at;
  /// By contender.
  std::vector<standing> standings{};
  std::optional<std::size_t> leader{};
  /// Its last sample was a surprise, which another must bear out.
  std::optional<std::size_t> surprising{};
  bool has_timed_leader = false;
  bool has_probed = false;
};

class EC_API contest : immovable {
 public:
  /// The share of the time that may go to trying again what has lost.
  static constexpr double budget = 0.008;

  contest(const ranking& of, experience& seen, double key, double now);

  heat& heat_at(unsigned place, double metric, const std::vector<candidate>& planned, double now);
  [[nodiscard]] std::size_t heats() const { return heats_.size(); }
  static void look_again(heat& at);

  struct verdict {
    /// The contender to time. Without one, the look is over, unless this call `is_unsuitable`.
    std::optional<std::size_t> next;
    /// It must be put first.
    bool is_trial = false;
    bool is_unsuitable = false;
    /// Of one call: zero if there is no telling.
    double seconds = 0;
  };

  /// Also brings `at.leader` up to date.
  verdict judge(heat& at, arguments args, double now);
  /// With the best of `depth` sets of conditions first, then the leader, and then the best of those
  /// that always run.
  [[nodiscard]] std::vector<candidate> order_of(const heat& at, std::size_t depth) const;

  /// Nothing if it is not one.
  std::optional<std::size_t> contender_for(const variant_state& variant, const resource_set& got);
  /// `ran` did so where `wanted` was to.
  void note_miss(heat& at, std::size_t wanted, const variant_state& ran, const resource_set& got);
  /// Returns whether other heats may now judge otherwise.
  bool add_sample(heat& at, std::size_t who, double metric, double seconds, unsigned calls,
                  double now);

  const double key;
  std::deque<contender> contenders;

 private:
  struct outlook;

  void adopt(track_record& record);
  [[nodiscard]] double allowance() const;
  [[nodiscard]] std::vector<outlook> field_of(const heat& at) const;
  [[nodiscard]] std::vector<std::size_t> unmeasured_ahead(const heat& at,
                                                          std::span<const outlook> field) const;
  [[nodiscard]] bool has_stepping_stone(std::size_t who, double above, double below,
                                        double now) const;
  [[nodiscard]] bool is_worth_a_first_run(const heat& at, std::size_t who, const outlook& lead,
                                          double now) const;
  [[nodiscard]] bool is_usually_ahead(const heat& at, std::size_t who, std::size_t of) const;
  [[nodiscard]] bool is_too_soon(const heat& at, std::size_t who, const outlook& lead,
                                 std::span<const outlook> rivals, double now) const;
  [[nodiscard]] bool is_in_doubt(const heat& at, const outlook& rival, const outlook& lead,
                                 double now) const;
  [[nodiscard]] bool is_due(const heat& at, const outlook& rival, const outlook& lead,
                            double now) const;

  const ranking& ranked_;
  experience& seen_;
  std::map<unsigned, heat> heats_;
  double began_;
  /// Of the calls that were timed.
  std::uint64_t calls_ = 0;
  double seconds_ = 0;
};

}  // namespace ec::detail::planning
