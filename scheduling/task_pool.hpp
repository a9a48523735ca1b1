// The threads behind `ec::scheduler`, and the life of a task: waiting for its dependencies, queued
// at a place, running, and perhaps parked until resources come free. Only the public API is used.
//
// A place for which no thread can be started is served by whoever has queued a task there.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "scheduling/brief_mutex.hpp"
#include "scheduling/placement.hpp"
#include "scheduling/trace.hpp"

namespace ec::detail::scheduling {

class task_pool : immovable {
 public:
  explicit task_pool(const scheduler_options& given);
  /// No task may be left.
  ~task_pool();

  task submit(bound_call call, std::span<const task> after);
  void wait();
  void write_trace(const std::string& path);

  const scheduler_options options;
  const unsigned forks = forks_so_far();

 private:
  using guard = std::unique_lock<brief_mutex>;
  using task_list = std::vector<task_pointer>;

  struct attempt {
    task_pointer task;
    enum class result : std::uint8_t { ended, declined, busy } how = result::busy;
    double start = 0;
    double seconds = 0;
  };

  /// Without the lock: finds its choices, or ends it if it has none or is doomed.
  static void examine(task_node& task);
  /// After `examine`: queues it, or finishes it.
  void admit(task_pointer task, task_list& ready);
  void finish(task_node& task, task_list& ready);
  /// Examines and admits them, and any that become ready as a result. Lets go of the lock
  /// meanwhile.
  void release(task_list& ready, guard& lock);

  static attempt::result try_to_run(const task_node& task);
  bool add_thread(std::function<void()> body);
  /// Runs what is queued at places with no thread. Lets go of the lock meanwhile.
  void stand_in(guard& lock);
  void work(place& at, std::size_t slot, std::size_t track);
  void idle(place& at, guard& lock);
  void rouse(place& at);
  void conclude(attempt& made, std::size_t track, task_list& ready);
  void park(const task_pointer& task);
  /// Admits again those that need wait no longer. Lets go of the lock meanwhile.
  void review_parked(guard& lock);
  void watch_parked();
  /// Then the workers review them, now and then.
  [[nodiscard]] bool has_unwatched() const { return !has_watcher_ && !parked_.empty(); }

  brief_mutex mutex_;
  placement placement_;
  std::uint64_t submitted_ = 0;
  std::size_t unfinished_ = 0;
  std::condition_variable_any all_finished_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
  bool has_unstaffed_ = false;
  std::optional<std::size_t> callers_track_;

  /// Tasks all of whose choices are busy, by what they wait for.
  std::map<std::string, task_list> parked_;
  std::condition_variable_any something_parked_;
  bool has_watcher_ = false;

  double epoch_;
  trace trace_;
};

}  // namespace ec::detail::scheduling
