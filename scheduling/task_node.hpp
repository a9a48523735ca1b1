// A submitted call, in room that is used again for another.
#pragma once

#include <ec/scheduler.hpp>

#include "base/float_mode.hpp"
#include "base/prefetch.hpp"
#include "base/runtime_lock.hpp"
#include "dispatch/registry.hpp"
#include "scheduling/dependencies/access_map.hpp"
#include "scheduling/observed_times.hpp"

namespace ec::detail {

/// Shared by a task that has failed and by all that fail because of it.
struct task_failure {
  /// What those throw.
  std::exception_ptr doom;
  /// The program has waited for one of them, so tasks that it submits now go ahead.
  std::atomic<bool> is_seen{false};
};

namespace scheduling {

struct place;

/// An option, and where it would queue.
struct choice {
  option way;
  place* at = nullptr;
  observed_times* seen = nullptr;
  /// How many of the place's slots it keeps busy.
  double width = 1;
  /// When it was last placed, with transfers. Infinite if there is no telling yet.
  double seconds = 0;
  /// Someone outside the scheduler has its resources.
  bool busy = false;
};

struct edge {
  task_node* to;
  /// A failure goes along it.
  bool carries;
  /// It was given by hand, and waits for the call alone and not for the tasks that it submits.
  bool is_explicit;
};

/// Tasks that commute on one argument. To the access map they are a single task, which ends when
/// all that have joined it have. Guarded by the graph's lock.
struct commuting_group {
  std::vector<region> covered;
  /// Stands for all that its members wait for.
  task_ref gate;
  /// Something waits for it, so no more may join.
  bool is_closed = false;
  /// One member is ready or running, and these are waiting for their turn.
  bool is_busy = false;
  std::deque<task_node*> waiting{};
};

/// What few tasks have.
struct task_extras {
  /// The containers and the like among its arguments, and a digest of what those that it writes
  /// held.
  std::vector<region> owners;
  std::uint64_t digest = 0;
  std::vector<task_node*> groups;
  /// Where it is recorded, if it has a parent; and where its children are.
  std::shared_ptr<access_map> siblings;
  std::shared_ptr<access_map> children;
  /// Set for the node of a group.
  std::optional<commuting_group> group;
};

struct alignas(64) task_node : task_slot {
  /// In `word`. The lock guards `edges` and the failures while the task is pending.
  static constexpr std::uint64_t locked = 2;
  /// Some thread sleeps until it has ended.
  static constexpr std::uint64_t watched = 4;

  [[nodiscard]] task_ref ref() { return {this, number}; }

  /// How many tasks it still waits for.
  std::atomic<std::int32_t> blockers{0};
  /// Counts its call, until that has ended, and its children.
  std::atomic<std::uint32_t> family{0};
  int priority = 0;
  /// Of the thread that submitted it.
  float_mode mode;
  /// No thread will touch it again, but to learn how it failed.
  std::atomic<bool> is_spent{true};
  /// It has been cancelled, which does not fail the tasks that are submitted afterwards.
  bool is_excused = false;
  /// Counts submissions.
  std::uint64_t number = 0;
  /// Null for a group and for its gate.
  std::shared_ptr<call_state> call;
  /// The task that submitted it, or one above that.
  std::atomic<task_node*> parent{nullptr};
  std::unique_ptr<task_extras> extras;
  /// Why it will not run; and once it has ended, why it failed.
  std::shared_ptr<task_failure> failure;
  std::shared_ptr<task_failure> childs_failure;
  boost::container::small_vector<edge, 2> edges;

  // The pool's lock guards the rest, except while it is in no queue and one thread has it in hand.
  alignas(64) double metric = 0;
  double key = 0;
  /// With none, it runs as a brief task if it is one, and otherwise as a plain call.
  std::vector<choice> choices;
  choice* chosen = nullptr;
  /// What it adds to its place's backlog.
  double load = 0;
  bool is_examined = false;
  bool is_trial = false;
  bool is_staged = false;
  /// Copies of its spans that have been uploaded ahead. Guarded by a hold on the call.
  std::vector<std::pair<std::shared_ptr<buffer_state>, buffer_range>> staged;
};

/// With its counts, which lie before it, and the arguments of a small one.
inline void prefetch_call(const task_node& task) {
  if (task.call != nullptr) prefetch(reinterpret_cast<const char*>(task.call.get()) - 16, 5);
}

using task_list = std::vector<task_node*>;

}  // namespace scheduling
}  // namespace ec::detail
