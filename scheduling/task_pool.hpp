// The threads behind `ec::scheduler`, and the life of a task once it is ready: queued at a place or
// among the brief ones, running, and perhaps parked until resources come free.
//
// A place for which no thread can be started is served by whoever has queued a task there.
#pragma once

#include <cmath>
#include <ec/detail/function_ref.hpp>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "resources/cores/seat.hpp"
#include "scheduling/bound/running.hpp"
#include "scheduling/brief_tasks.hpp"
#include "scheduling/placement.hpp"
#include "scheduling/task_graph.hpp"
#include "scheduling/trace.hpp"

namespace ec::detail::scheduling {

struct worker;

/// The frame in which a thread runs tasks.
struct running_task : task_frame, immovable {
  running_task(task_pool& of, frame* around, worker* by);

  /// The innermost, on this thread or on the one whose parallel region this is.
  static running_task* current() { return static_cast<running_task*>(task_around(current_frame)); }

  task_pool& pool;
  /// Null unless it is a worker's own thread.
  worker* runner;
  task_node* task = nullptr;
  /// Where its runs go in the trace.
  std::size_t track = 0;
  /// Then some buffer may have tasks there.
  std::atomic<bool> has_made_scheduler{false};
  frame_guard inside{*this};
};

struct worker : immovable {
  worker(place& where, std::size_t index) : at(where), slot(index) {}

  place& at;
  std::size_t slot;
  std::thread::id thread = std::this_thread::get_id();
  /// Only the host's workers take theirs.
  seat own_seat;
  progress made;
  unsigned brief_runs = 0;
  bool has_met_brief_tasks = false;
};

class task_pool : immovable {
 public:
  explicit task_pool(const scheduler_options& given);
  /// No task may be left.
  ~task_pool();

  task submit(bound_call call, std::span<const task> after, int priority, bool outlives_failure);
  void cancel_all();
  void write_trace(const std::string& path);
  static bool cancel(const task& which);

  // waiting.cpp
  void wait_for_all();
  static void wait_for(const task& which);
  /// For tasks of this scheduler that `parent` has submitted, or with null that no task has.
  void wait_for_users(const region& bytes, access use, task_node* parent);

  const scheduler_options options;
  const unsigned forks = forks_so_far();
  /// The task in which it was made, or null.
  const running_task* const made_in = running_task::current();

 private:
  using guard = std::unique_lock<brief_mutex>;
  class stepping_aside;

  /// The task that the calling thread is in, if it is one of ours.
  [[nodiscard]] running_task* own_task() const;
  [[nodiscard]] place& host() { return placement_.places.front(); }

  // task_pool.cpp: from ready to ended. Those with no `guard` are called without the lock.

  /// Queues what is ready, and passes on the news. With a `lane` of its own, the caller gets one
  /// brief task to run next, if there is one.
  task_node* release(progress& made, std::optional<std::size_t> lane = {});
  /// Finds its choices and queues it; or ends it, if it is not to run.
  void admit(task_node& task, progress& made);
  /// Ends it if it is not to run, or else leaves it held.
  bool is_to_run(task_node& task, call_hold& held, progress& made);
  void count_ended(progress& made);
  /// False, with nothing done, if it is not brief after all.
  bool run_if_brief(task_node& task, running_task& in, progress& made);
  static void begin_run(task_node& task, running_task& in);
  static void end_run(running_task& in);
  /// Runs a task that has been taken from a place. False if its resources were busy, and it has
  /// been queued again or parked. On its `last_chance` it runs as a plain call instead.
  bool run_placed(task_node& task, running_task& in, progress& made, bool last_chance = false);
  void requeue_busy(task_node& task);

  // workers.cpp
  bool add_thread(std::function<void()> body);
  void work(place& at, std::size_t slot, std::size_t track);
  void run_brief_tasks(worker& self, running_task& in);
  void take_seat(worker& self);
  void idle(worker& self, guard& lock);
  /// Gets a worker to come, if the queue has something or `for_brief` tasks.
  void rouse(place& at, bool for_brief = false);
  void rouse_for_brief();
  /// After a change to the state of the host's workers.
  void note_staffing();
  /// Runs what is queued at places with no thread. Lets go of the lock meanwhile.
  void stand_in(guard& lock, bool even_if_nested = false);

  // parking.cpp
  void park(task_node& task);
  /// Admits again those that need wait no longer. Lets go of the lock meanwhile.
  void review_parked(guard& lock);
  void watch_parked();
  /// Then the workers review them, now and then.
  [[nodiscard]] bool has_unwatched() const { return !has_watcher_ && !parked_.empty(); }

  // staging.cpp
  /// Has the next task's data uploaded while another runs.
  void stage_next(place& at);
  void stage(place& at, std::size_t track);

  // waiting.cpp
  /// Until `done`, which is asked with the lock, or for `most_seconds`. A task runs its descendants
  /// meanwhile. Unless `is_announced`, it polls.
  bool await(function_ref<bool()> done, bool is_announced = true, double most_seconds = INFINITY);
  task_node* find_descendant(const running_task& of, std::span<const std::uint64_t> except,
                             bool takes);
  [[nodiscard]] bool have_ended(std::uint64_t count);
  void wait_for_room(running_task* parent);

  const std::size_t most_pending_;
  /// How many more workers the host has than cores.
  const std::size_t extra_seats_;
  task_graph graph_;
  /// `ended_`, when a submitter last looked.
  std::atomic<std::uint64_t> known_ended_{0};
  /// How many spells have passed in a row with no task ending, while a submitter waited.
  std::atomic<std::size_t> stalls_{0};

  // Read for each task, and seldom written.
  alignas(64) brief_choices brief_choices_;
  brief_queues brief_queues_;
  /// A brief task that is queued now might be overlooked.
  std::atomic<bool> wants_rousing_{true};
  std::atomic<std::uint64_t> cancelled_through_{0};
  std::atomic<bool> has_unstaffed_{false};
  std::atomic<bool> stopping_{false};

  // The lock guards the rest.
  /// Workers add to it in batches.
  alignas(64) std::atomic<std::uint64_t> ended_{0};
  /// It is news when that reaches this.
  std::uint64_t ended_awaited_ = UINT64_MAX;
  brief_mutex mutex_;
  placement placement_;
  /// For all who wait, but workers with nothing to do.
  std::condition_variable_any news_;
  /// How many of those are tasks, for which it is news that the task of a task is queued.
  std::size_t waiting_tasks_ = 0;
  std::vector<std::thread> threads_;
  std::optional<std::size_t> callers_track_;

  /// Tasks all of whose choices are busy, by what they wait for.
  std::map<std::string, task_list> parked_;
  std::condition_variable_any something_parked_;
  bool has_watcher_ = false;
  bool parked_may_be_cancelled_ = false;

  trace trace_;
};

}  // namespace ec::detail::scheduling
