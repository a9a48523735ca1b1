// Which tasks wait for which. There are no threads here. Submitting takes a lock, and ending a task
// takes none unless it commutes or has resized a container.
//
// The tasks that a task submits are ordered among themselves, as if within it: what depends on its
// arguments waits for them all.
#pragma once

#include <mutex>

#include "scheduling/brief_mutex.hpp"
#include "scheduling/task_node.hpp"

namespace ec::detail::scheduling {

/// What has come of adding or ending tasks, for the caller to act on.
struct progress {
  task_list ready;
  /// How many have ended, children and all.
  std::uint64_t ended = 0;
  /// Some thread sleeps until one of these things has happened.
  bool has_news = false;
};

class task_graph : immovable {
 public:
  struct request {
    std::span<const task> after;
    int priority;
    /// It runs even if one of `after` fails.
    bool outlives_failure;
    task_node* parent;
  };
  /// By their numbers.
  using link = std::pair<std::uint64_t, std::uint64_t>;

  task_graph(task_pool& owner, bool keeps_history)
      : owner_(&owner), keeps_history_(keeps_history), top_(keeps_history) {}

  task add(bound_call call, const request& asked, progress& made);

  /// Ends the call, which the caller has started, and has run or given a failure.
  void finish(task_node& task, progress& made);
  /// For a task whose call someone else has ended.
  void pass_over(task_node& task, progress& made);
  /// Before a cancelled call is ended.
  void excuse(task_node& task);
  /// Failures so far fail no later task.
  void excuse_all();

  /// What such an access by `parent`, or by no task, has to wait for.
  [[nodiscard]] access_map::dependencies users_of(const region& bytes, bool writes,
                                                  task_node* parent);
  /// Null if it has not failed, or that is known.
  [[nodiscard]] std::shared_ptr<task_failure> unseen_failure(const task_ref& task);
  /// Has the task's end, and that of its call and of its last child, count as news.
  static void watch(const task_ref& task);

  /// How many calls have been added; and the number of the latest.
  [[nodiscard]] std::uint64_t added() const { return added_.load(std::memory_order_relaxed); }
  [[nodiscard]] std::uint64_t latest_number();
  [[nodiscard]] std::vector<link> history();

 private:
  task_node& fresh_node();
  [[nodiscard]] bool is_excused(const task_node& failed) const;
  access_map& scope_of(const task_node& task);
  void adopt(task_node& child, task_node& parent, task_list& to_close);
  int follow(task_node& task, const ec::task& first, bool carries);
  int follow(task_node& task, const access_map::dependencies& all);
  int infer_dependencies(task_node& task, task_list& unblocked);
  int join_group(task_node& task, std::uint8_t argument, std::span<access_map::cell* const> cells,
                 task_list& unblocked);
  [[nodiscard]] bool can_commute(std::uint8_t argument,
                                 std::span<access_map::cell* const> cells) const;

  void review_owners(task_node& task, bool may_look);
  void unblock(task_node& task, progress& made);
  /// Needs the lock.
  static bool take_turn(task_node& member);
  void conclude(task_node& task, call_state* to_end, progress& made);
  void close(task_node& first, call_state* to_end, progress& made);

  task_pool* const owner_;
  const bool keeps_history_;
  alignas(64) brief_mutex mutex_;
  std::atomic<std::uint64_t> added_{0};
  std::uint64_t numbered_ = 0;
  std::uint64_t excused_through_ = 0;
  std::deque<task_node> storage_;
  /// They are used in turn, so that the next has mostly ended long since.
  task_list ring_;
  std::size_t next_ = 0;
  /// Of those that have been looked at in this lap.
  std::size_t in_use_ = 0;
  access_map top_;
  footprint covered_;
  access_map::dependencies found_;
  std::vector<link> history_;
};

/// What the dependants of a call that has failed will throw.
std::shared_ptr<task_failure> failure_of(const call_state& failed);

}  // namespace ec::detail::scheduling
