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
  /// Null unless it is one.
  device* on_device = nullptr;
  /// By priority. Within one, trials and the tasks of tasks go first.
  std::deque<task_node*> queue{};
  /// The sum of their loads.
  double queued = 0;
  /// For each worker, when its run should end.
  std::deque<double> busy_until{};

  /// How long a task that joined the queue now would wait.
  [[nodiscard]] double delay(double now) const;
  /// More workers are at work, or want to go on, than it has slots.
  [[nodiscard]] bool is_crowded() const { return awake + resuming > slots; }
  /// After a change to the queue, or to `resuming`.
  void publish();

  // For its workers.
  std::condition_variable_any wakeup{};
  /// Neither asleep nor waiting within a task.
  std::size_t awake = 0;
  /// They have waited within a task, and need a slot.
  std::size_t resuming = 0;
  std::size_t asleep = 0;
  std::size_t woken = 0;
  bool has_spinner = false;
  /// One of those asleep will look for brief tasks soon, unasked.
  bool has_dozer = false;
  /// For the thread that uploads ahead.
  std::condition_variable_any to_stage{};
  bool has_stager = false;

  // To be read without the lock.
  alignas(64) std::atomic<bool> has_work{false};
  /// Brief tasks should give way.
  std::atomic<bool> is_pressing{false};
};

class placement {
 public:
  explicit placement(std::size_t host_slots);

  /// Finds the place and the observed times for each of the task's choices.
  void resolve(task_node& task);

  /// Queues it where it should end first. If it has choices, one must not be busy.
  place& assign(task_node* task, double now);

  task_node* take(place& from, std::size_t position = 0);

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
  void exchange(task_node*& newcomer, double now);

  /// By variant, device and key.
  std::map<std::tuple<const void*, const char*, double>, observed_times> experiences_;
  /// How many queued tasks have more than one choice.
  std::size_t flexible_ = 0;
  bool outdated_ = false;
  double next_rebalance_ = 0;
  std::minstd_rand random_;
};

}  // namespace ec::detail::scheduling
