// Adding a task to the graph.
#include <algorithm>

#include "scheduling/bound/running.hpp"
#include "scheduling/node_lock.hpp"
#include "scheduling/task_graph.hpp"

namespace ec::detail::scheduling {
namespace {

/// A task's count of blockers starts at this, so that it cannot reach zero while they are counted.
constexpr std::int32_t still_counting = 1 << 30;

task_extras& extras_of(task_node& task) {
  if (task.extras == nullptr) task.extras = std::make_unique<task_extras>();
  return *task.extras;
}

void doom(task_node& task, std::shared_ptr<task_failure> why) {
  const node_lock lock(task.ref());
  if (task.failure == nullptr) task.failure = std::move(why);
}

/// True if it waits for none.
bool stop_counting(task_node& task, int blockers) {
  if (blockers == 0) return task.blockers.store(0, std::memory_order_relaxed), true;
  return task.blockers.fetch_sub(still_counting - blockers) == still_counting - blockers;
}

}  // namespace

bool task_graph::is_excused(const task_node& failed) const {
  return failed.number <= excused_through_ || failed.failure->is_seen;
}

task_node& task_graph::fresh_node() {
  for (;; ++in_use_) {
    if (next_ == ring_.size()) {
      // If over half were in use, the next lap would be slow.
      const bool grows = 2 * std::exchange(in_use_, 0) >= ring_.size();
      for (std::size_t more = grows ? (ring_.size() / 2) + 16 : 0; more != 0; --more)
        ring_.push_back(&storage_.emplace_back());
      if (!grows) next_ = 0;
    }
    task_node& node = *ring_[next_++];
    if (next_ + 4 < ring_.size()) {
      prefetch(ring_[next_ + 4], 3);
      // It is about to be freed, and its memory used for the next call.
      if (const task_node& soon = *ring_[next_ + 1]; soon.is_spent.load(std::memory_order_acquire))
        prefetch_call(soon);
    }
    if (!node.is_spent.load(std::memory_order_acquire)) continue;
    if (node.failure != nullptr && node.claims != 0 && !is_excused(node)) continue;
    node.is_spent.store(false, std::memory_order_relaxed);
    node.number = ++numbered_;
    node.claims = 0;
    node.is_excused = false;
    node.call = nullptr;
    node.failure = nullptr;
    node.parent.store(nullptr, std::memory_order_relaxed);
    node.family.store(1, std::memory_order_relaxed);
    node.blockers.store(still_counting, std::memory_order_relaxed);
    node.word.store(node.number << task_slot::flag_bits, std::memory_order_release);
    return node;
  }
}

access_map& task_graph::scope_of(const task_node& task) {
  return task.extras != nullptr && task.extras->siblings != nullptr ? *task.extras->siblings : top_;
}

task task_graph::add(bound_call call, const request& asked, progress& made) {
  task handle(std::move(call));
  task_list unblocked;
  task_list to_close;
  std::unique_lock lock(mutex_);
  // What may throw for good reason comes first.
  if (asked.parent != nullptr) {
    auto& children = extras_of(*asked.parent).children;
    if (children == nullptr) children = std::make_shared<access_map>(keeps_history_);
  }
  covered_.reset(asked.parent != nullptr ? asked.parent->extras->children.get() : &top_);
  handle.call_.state()->cover(covered_);

  task_node& node = fresh_node();
  added_.store(added() + 1, std::memory_order_relaxed);
  node.call = handle.call_.state();
  node.priority = asked.priority;
  node.mode = float_mode::of_thread();
  handle.pool_ = owner_;
  handle.node_ = &node;
  handle.number_ = node.number;
  if (asked.parent != nullptr) adopt(node, *asked.parent, to_close);
  int blockers = covered_.touches.empty() ? 0 : infer_dependencies(node, unblocked);
  for (const task& each : asked.after) blockers += follow(node, each, !asked.outlives_failure);
  lock.unlock();

  for (task_node* each : to_close) close(*each, nullptr, made);
  for (task_node* each : unblocked) unblock(*each, made);
  if (stop_counting(node, blockers)) unblock(node, made);
  return handle;
}

void task_graph::adopt(task_node& child, task_node& parent, task_list& to_close) {
  child.parent = &parent;
  ++parent.family;
  extras_of(child).siblings = parent.extras->children;
  // Where each task submits the next and returns, nothing can come to wait for those between.
  task_node* const between = parent.parent;
  task_node* const above = between != nullptr ? between->parent.load() : nullptr;
  if (above == nullptr || !has_ended(*between->call) || !has_ended(*above->call)) return;
  if (const node_lock lock(between->ref()); !between->edges.empty()) return;
  ++above->family;
  parent.parent = above;
  if (--between->family == 0) to_close.push_back(between);
}

int task_graph::follow(task_node& task, const ec::task& first, bool carries) {
  if (keeps_history_ && first.pool_ == owner_) history_.emplace_back(first.number_, task.number);
  if (!first.done()) {
    if (const node_lock pending({first.node_, first.number_}); pending && !first.done()) {
      pending->edges.push_back({&task, carries, true});
      return 1;
    }
  }
  // Its node is closed just before it ends.
  if (const call_state& ended = *first.call_.state(); first.call_.exception() != nullptr && carries)
    doom(task, ended.cause != nullptr ? ended.cause : failure_of(ended));
  return 0;
}

int task_graph::follow(task_node& task, const access_map::dependencies& all) {
  int added = 0;
  for (const auto& [on, is_input] : all) {
    if (on.number == task.number) continue;
    if (keeps_history_) history_.emplace_back(on.number, task.number);
    if (const node_lock pending(on); pending) {
      const bool carries = is_input && !pending->is_excused;
      if (pending->call == nullptr && pending->extras != nullptr)
        pending->extras->group->is_closed = true;
      if (!pending->edges.empty() && pending->edges.back().to == &task) {
        pending->edges.back().carries |= carries;
      } else {
        pending->edges.push_back({&task, carries, false});
        ++added;
      }
    } else if (const auto& ended = static_cast<const task_node&>(*on.slot);
               is_input && on.matters() && !is_excused(ended)) {
      doom(task, ended.failure);
    }
  }
  return added;
}

int task_graph::infer_dependencies(task_node& task, task_list& unblocked) {
  access_map& scope = scope_of(task);
  const auto cells = scope.locate(covered_);
  int blockers = 0;
  bool has_owners = false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const touch& each = covered_.touches[i];
    if (each.owns != ownership::none)
      extras_of(task).owners.push_back(each.where), has_owners = true;
    const std::uint8_t argument = each.commuting;
    if (argument == 0 || (i != 0 && covered_.touches[i - 1].commuting == argument)) continue;
    if (can_commute(argument, cells)) {
      blockers += join_group(task, argument, cells, unblocked);
    } else {
      for (touch& part : covered_.touches)
        part.commuting = part.commuting == argument ? 0 : part.commuting;
    }
  }
  if (has_owners) task.extras->digest = scope.digest_on_record(covered_);
  found_.clear();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const touch& each = covered_.touches[i];
    if (each.commuting == 0) scope.record(*cells[i], each.writes, task.ref(), found_);
  }
  return blockers + follow(task, found_);
}

/// Not if the task reaches the same bytes by another argument, or it would wait for its own group.
bool task_graph::can_commute(std::uint8_t argument,
                             std::span<access_map::cell* const> cells) const {
  bool writes = false;
  for (std::size_t own = 0; own < cells.size(); ++own) {
    if (covered_.touches[own].commuting != argument) continue;
    writes = writes || covered_.touches[own].writes;
    for (std::size_t other = 0; other < cells.size(); ++other) {
      if (covered_.touches[other].commuting != argument &&
          access_map::conflict(*cells[other], *cells[own]))
        return false;
    }
  }
  return writes;
}

int task_graph::join_group(task_node& task, std::uint8_t argument,
                           std::span<access_map::cell* const> cells, task_list& unblocked) {
  std::vector<region> covered;
  task_ref last;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (covered_.touches[i].commuting != argument) continue;
    covered.push_back(covered_.touches[i].where);
    if (covered_.touches[i].writes) last = cells[i]->writer;
  }
  const auto join = [&]() -> task_node* {
    if (last.slot == nullptr) return nullptr;
    const node_lock open(last);
    if (!open || open->call != nullptr || open->failure != nullptr) return nullptr;
    if (open->extras->group->is_closed || open->extras->group->covered != covered) return nullptr;
    for (std::int32_t members = open->blockers; members != 0;) {
      if (open->blockers.compare_exchange_weak(members, members + 1)) return open.operator->();
    }
    return nullptr;
  };
  task_node* group = join();
  if (group == nullptr) {
    task_node& gate = fresh_node();
    group = &fresh_node();
    group->blockers = 2;
    gate.edges.push_back({group, true, false});
    extras_of(*group).group = {.covered = std::move(covered), .gate = gate.ref()};
    found_.clear();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (covered_.touches[i].commuting == argument)
        scope_of(task).record(*cells[i], covered_.touches[i].writes, group->ref(), found_);
    }
    std::erase_if(found_, [&](const dependency& each) {
      return each.on.slot == group && each.on.number == group->number;
    });
    if (stop_counting(gate, follow(gate, found_))) unblocked.push_back(&gate);
  }
  extras_of(task).groups.push_back(group);
  {
    const node_lock own(task.ref());
    task.edges.push_back({group, true, false});
  }
  if (keeps_history_) history_.emplace_back(task.number, group->number);
  return follow(task, {{group->extras->group->gate, true}});
}

access_map::dependencies task_graph::users_of(const region& bytes, bool writes, task_node* parent) {
  access_map::dependencies found;
  const std::scoped_lock lock(mutex_);
  if (parent != nullptr && (parent->extras == nullptr || parent->extras->children == nullptr))
    return found;
  access_map& scope = parent != nullptr ? *parent->extras->children : top_;
  covered_.reset(nullptr);
  covered_.add(bytes, writes);
  scope.look_up(*scope.locate(covered_).front(), writes, found);
  return found;
}

std::shared_ptr<task_failure> task_graph::unseen_failure(const task_ref& task) {
  const std::scoped_lock lock(mutex_);
  const auto& node = static_cast<const task_node&>(*task.slot);
  return !task.is_pending() && task.matters() && !is_excused(node) ? node.failure : nullptr;
}

void task_graph::excuse_all() {
  const std::scoped_lock lock(mutex_);
  excused_through_ = numbered_;
}

std::uint64_t task_graph::latest_number() {
  const std::scoped_lock lock(mutex_);
  return numbered_;
}

std::vector<task_graph::link> task_graph::history() {
  const std::scoped_lock lock(mutex_);
  return history_;
}

}  // namespace ec::detail::scheduling
