// Which queue each task should be in. There are no threads here; the caller has the lock.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <list>
#include <map>
#include <random>
#include <tuple>

#include "scheduling/task_node.hpp"

namespace ec::detail::scheduling {

/// The host's cores, a device, or a counted resource.
struct place {
  /// Empty for the host.
  std::string_view name;
  std::size_t slots = 1;
  std::deque<task_pointer> queue{};
  /// The sum of their loads.
  double queued = 0;
  /// For each worker, when its run should end.
  std::deque<double> busy_until{};

  /// How long a task that joined the queue now would wait.
  [[nodiscard]] double delay(double now) const;

  // For its workers.
  std::condition_variable_any wakeup{};
  std::size_t asleep = 0;
  std::size_t woken = 0;
  bool has_spinner = false;
  /// Whether the queue has anything, for the spinner to read without the lock.
  std::atomic<bool> has_work{false};
};

class placement {
 public:
  explicit placement(std::size_t host_slots);

  /// Finds the place and the observed times for each of the task's choices.
  void resolve(task_node& task);

  /// Queues it where it should end first. Some choice must not be busy.
  place& assign(task_pointer task, double now);

  task_pointer take(place& from);

  /// After its chosen variant has run, or has not.
  void learn(task_node& task, std::optional<double> seconds);

  /// Whether `rebalance` might help, and whether it is worth its cost by `now`.
  [[nodiscard]] bool is_outdated() const { return outdated_ && flexible_ != 0; }
  [[nodiscard]] double next_rebalance() const { return next_rebalance_; }
  void note_idle_place() { outdated_ = outdated_ || flexible_ != 0; }

  /// Places every queued task again, with all that is known by now.
  void rebalance(double (*clock)());

  /// The host is the first.
  std::list<place> places;

 private:
  void exchange(task_pointer& newcomer, double now);

  /// By variant, device and key.
  std::map<std::tuple<const void*, const char*, double>, observed_times> experiences_;
  /// How many queued tasks have more than one choice.
  std::size_t flexible_ = 0;
  bool outdated_ = false;
  double next_rebalance_ = 0;
  std::minstd_rand random_;
};

}  // namespace ec::detail::scheduling
