// Ending a task, and releasing those that wait for it.
#include <algorithm>

#include "base/lazy.hpp"
#include "dispatch/registry.hpp"
#include "scheduling/bound/running.hpp"
#include "scheduling/node_lock.hpp"
#include "scheduling/task_graph.hpp"

namespace ec::detail::scheduling {
namespace {

/// True if `along` was the last that its task waited for.
bool arrive(const edge& along, const std::shared_ptr<task_failure>& failure) {
  if (failure != nullptr && along.carries) {
    const node_lock lock(along.to->ref());
    if (along.to->failure == nullptr) along.to->failure = failure;
  }
  return along.to->blockers.fetch_sub(1, std::memory_order_acq_rel) == 1;
}

bool is_watched(std::uint64_t word) { return (word & task_node::watched) != 0; }

}  // namespace

std::shared_ptr<task_failure> failure_of(const call_state& failed) {
  std::string text = "it depends on a call of " + failed.bundle.name + ", which failed";
  try {
    std::rethrow_exception(failed.failure);
  } catch (const dependency_failed& cause) {
    text = cause.what();
  } catch (const std::exception& cause) {
    text += std::string(": ") + cause.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): there is no more to say.
  }
  auto made = std::make_shared<task_failure>();
  made->doom = std::make_exception_ptr(dependency_failed(text));
  return made;
}

void task_graph::watch(const task_ref& task) {
  node_lock pending(task);
  pending.word |= task_node::watched;
}

void task_graph::review_owners(task_node& task, bool may_look) {
  if (task.extras == nullptr || task.extras->owners.empty()) return;
  auto& covered = per_thread<footprint>();
  if (may_look) {
    if (task.extras->digest == 0) return;  // It only reads them.
    covered.reset(nullptr);
    task.call->cover(covered);
    if (access_map::digest(covered) == task.extras->digest) return;
  }
  const std::scoped_lock lock(mutex_);
  if (may_look) return scope_of(task).relist(covered);
  for (const region& each : task.extras->owners) scope_of(task).unlist(each);
}

void task_graph::excuse(task_node& task) {
  review_owners(task, false);
  const node_lock lock(task.ref());
  task.is_excused = true;
}

void task_graph::finish(task_node& task, progress& made) {
  call_state& call = *task.call;
  // Its children may be at work on its arguments.
  review_owners(task, task.family.load(std::memory_order_acquire) == 1);
  if (call.failure != nullptr) {
    if (task.failure == nullptr) task.failure = failure_of(call);
    call.cause = task.failure;
  }
  conclude(task, &call, made);
}

void task_graph::pass_over(task_node& task, progress& made) {
  const bound_call call(task.call);
  if (call.exception() != nullptr && task.failure == nullptr)
    task.failure = task.call->cause != nullptr ? task.call->cause : failure_of(*task.call);
  review_owners(task, false);
  conclude(task, nullptr, made);
}

void task_graph::conclude(task_node& task, call_state* to_end, progress& made) {
  if (task.family.load(std::memory_order_acquire) == 1) [[likely]]
    return close(task, to_end, made);
  if (to_end != nullptr) end(*to_end);
  std::vector<edge> by_hand;
  {
    const node_lock lock(task.ref());
    made.has_news |= is_watched(lock.word);
    const auto others = std::ranges::partition(task.edges, std::not_fn(&edge::is_explicit));
    by_hand.assign(others.begin(), others.end());
    task.edges.erase(others.begin(), others.end());
  }
  for (const edge& each : by_hand) {
    if (arrive(each, task.failure)) unblock(*each.to, made);
  }
  if (--task.family == 0) close(task, nullptr, made);
}

bool task_graph::take_turn(task_node& member) {
  for (task_node* each : member.extras->groups) {
    commuting_group& group = *each->extras->group;
    if (group.is_busy) return group.waiting.push_back(&member), false;
  }
  for (task_node* each : member.extras->groups) each->extras->group->is_busy = true;
  return true;
}

void task_graph::unblock(task_node& task, progress& made) {
  if (task.call == nullptr) return close(task, nullptr, made);
  if (task.extras != nullptr && !task.extras->groups.empty()) {
    const std::scoped_lock lock(mutex_);
    if (!take_turn(task)) return;
  }
  made.ready.push_back(&task);
}

void task_graph::close(task_node& first, call_state* to_end, progress& made) {
  for (task_node* task = &first; task != nullptr; to_end = nullptr) {
    const std::shared_ptr<task_failure> own_failure = task->failure;
    {
      node_lock lock(task->ref());
      const auto childs = std::exchange(task->childs_failure, nullptr);
      if (task->failure == nullptr && childs != nullptr && !childs->is_seen) task->failure = childs;
      made.has_news |= is_watched(lock.word);
      lock.word =
          task->failure != nullptr ? (task->number << task_slot::flag_bits) | task_slot::failed : 0;
    }
    // Only now, or the program could change a container that seems to be in use.
    if (to_end != nullptr) end(*to_end);

    if (task->extras != nullptr && !task->extras->groups.empty()) {
      const std::scoped_lock lock(mutex_);
      for (task_node* each : task->extras->groups) each->extras->group->is_busy = false;
      for (task_node* each : task->extras->groups) {
        for (commuting_group& group = *each->extras->group;
             !group.is_busy && !group.waiting.empty();) {
          task_node& next = *group.waiting.front();
          group.waiting.pop_front();
          if (take_turn(next)) made.ready.push_back(&next);
        }
      }
    }
    for (const edge& each : task->edges) {
      if (arrive(each, each.is_explicit ? own_failure : task->failure)) unblock(*each.to, made);
    }
    task->edges.clear();
    task->extras = nullptr;
    made.ended += task->call != nullptr ? 1U : 0U;
    // Otherwise the thread that made it frees it, which costs far less.
    if (task->call != nullptr && !task->call->is_trivial) task->call = nullptr;

    task_node* const parent = task->parent.load(std::memory_order_acquire);
    if (parent != nullptr && task->failure != nullptr) {
      const node_lock lock(parent->ref());
      if (parent->childs_failure == nullptr || parent->childs_failure->is_seen)
        parent->childs_failure = task->failure;
    }
    task->is_spent.store(true, std::memory_order_release);
    if (parent == nullptr) return;
    const std::uint32_t left = --parent->family;
    made.has_news |= left == 1 && is_watched(parent->word.load());
    task = left == 0 ? parent : nullptr;
  }
}

}  // namespace ec::detail::scheduling
