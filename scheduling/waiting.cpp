// Waiting for tasks, which a task may do too. It runs its own descendants meanwhile, as the calls
// that they stand for would run, inside all that it has leased. With none to run it steps aside,
// and another thread has its slot and its core.
#include <algorithm>

#include "base/cancellation.hpp"
#include "base/clock.hpp"
#include "scheduling/task_pool.hpp"

namespace ec::detail::scheduling {

/// Made and destroyed without any pool's lock.
class task_pool::stepping_aside : immovable {
 public:
  stepping_aside() {
    const running_task* in = running_task::current();
    if (in == nullptr || in->runner == nullptr || in->runner->thread != std::this_thread::get_id())
      return;
    pool_ = &in->pool;
    self_ = in->runner;
    had_seat_ = self_->own_seat.is_taken();
    self_->own_seat.leave();
    pool_->count_ended(self_->made);
    const guard lock(pool_->mutex_);
    place& at = self_->at;
    --at.awake;
    pool_->note_staffing();
    if (at.resuming != 0) pool_->news_.notify_all();
    pool_->rouse(at, &at == &pool_->host() && !pool_->brief_queues_.are_empty());
  }

  ~stepping_aside() {
    if (self_ == nullptr) return;
    place& at = self_->at;
    {
      guard lock(pool_->mutex_);
      ++at.resuming;
      at.publish();
      pool_->news_.wait(lock, [&] { return at.awake < at.slots; });
      --at.resuming;
      ++at.awake;
      at.publish();
      pool_->note_staffing();
    }
    if (had_seat_ && !self_->own_seat.is_taken()) pool_->take_seat(*self_);
  }

 private:
  cores_on_loan leased_;
  task_pool* pool_ = nullptr;
  worker* self_ = nullptr;
  bool had_seat_ = false;
};

task_node* task_pool::find_descendant(const running_task& of, std::span<const std::uint64_t> except,
                                      bool takes) {
  if (of.task->family == 1) return nullptr;
  const auto is_wanted = [&](const task_node* task) {
    if (std::ranges::count(except, task->number) != 0) return false;
    while (task != nullptr && task != of.task) task = task->parent;
    return task != nullptr;
  };
  // What it has leased, no other thread can have.
  const bool has_leases = !is_unconfined(current_frame);
  for (place& at : placement_.places) {
    if (&at != &host() && !has_leases) break;
    const auto found = std::ranges::find_if(at.queue, is_wanted);
    if (found == at.queue.end()) continue;
    return takes ? placement_.take(at, static_cast<std::size_t>(found - at.queue.begin())) : *found;
  }
  for (auto& [wants, tasks] : parked_) {
    const auto found = has_leases ? std::ranges::find_if(tasks, is_wanted) : tasks.end();
    if (found == tasks.end()) continue;
    task_node* const task = *found;
    if (!takes) return task;
    tasks.erase(found);
    // Each in turn, since only one may be what the waiting task has.
    const auto next = static_cast<std::size_t>(task->chosen - task->choices.data()) + 1;
    task->chosen = &task->choices[next % task->choices.size()];
    return task;
  }
  return nullptr;
}

bool task_pool::await(function_ref<bool()> done, bool is_announced, double most_seconds) {
  const uncancellable since_destructors_wait;
  running_task* const in = own_task();
  const double start = now();
  std::optional<stepping_aside> aside;
  /// Descendants whose resources were busy. Nothing tells when they come free within our leases.
  std::vector<std::uint64_t> refused;
  guard lock(mutex_);
  while (!done()) {
    const double waited = now() - start;
    if (waited > most_seconds) return false;
    task_node* const own = in != nullptr ? find_descendant(*in, refused, !aside) : nullptr;
    if (own != nullptr && !aside) {
      const std::uint64_t number = own->number;
      lock.unlock();
      const float_mode mode = float_mode::of_thread();
      running_task inner(*this, current_frame, in->runner);
      inner.track = in->track;
      progress made;
      if (!run_placed(*own, inner, made)) refused.push_back(number);
      release(made);
      count_ended(made);
      mode.adopt();
      lock.lock();
    } else if (own != nullptr || !aside) {
      lock.unlock();
      constexpr double polling_seconds = 20e-6;
      if (aside) {
        aside.reset();
      } else if (waited < polling_seconds) {
        std::this_thread::yield();
      } else {
        aside.emplace();
      }
      lock.lock();
    } else if (has_unstaffed_) {
      stand_in(lock, true);
    } else {
      const double longest = is_announced && refused.empty() ? 3600 : 200e-6;
      waiting_tasks_ += in != nullptr ? 1U : 0U;
      const auto woken = news_.wait_for(
          lock, std::chrono::duration<double>(std::min(longest, most_seconds - waited)));
      waiting_tasks_ -= in != nullptr ? 1U : 0U;
      if (woken == std::cv_status::timeout) refused.clear();
    }
  }
  return true;
}

bool task_pool::have_ended(std::uint64_t count) {
  if (ended_ >= count) return true;
  ended_awaited_ = std::min(ended_awaited_, count);
  return false;
}

void task_pool::wait_for_all() {
  if (running_task* const in = own_task()) {
    task_graph::watch(in->task->ref());
    await([&] { return in->task->family == 1; });
    return;
  }
  await([&] { return have_ended(graph_.added()); });
  graph_.excuse_all();
}

void task_pool::wait_for(const task& which) {
  const call_state& call = *which.call_.state();
  if (!has_ended(call)) {
    if (which.forks_ != forks_so_far())
      throw error("this task was submitted before fork(), and runs only in the parent");
    if (const running_task* in = running_task::current();
        in != nullptr && &in->pool == which.pool_) {
      const task_ref node{which.node_, which.number_};
      task_graph::watch(node);
      which.pool_->await([&] { return has_ended(call) || !node.is_pending(); });
      which.call_.wait();
    } else {
      const stepping_aside meanwhile;
      which.call_.wait();
    }
  }
  if (call.cause != nullptr) call.cause->is_seen = true;
}

void task_pool::wait_for_users(const region& bytes, access use, task_node* parent) {
  for (const auto& [user, is_input] : graph_.users_of(bytes, use != access::in, parent)) {
    if (user.is_pending()) {
      task_graph::watch(user);
      await([&user = user] { return !user.is_pending(); });
    }
    const auto failure = is_input ? graph_.unseen_failure(user) : nullptr;
    if (failure == nullptr) continue;
    failure->is_seen = true;
    if (use != access::out) std::rethrow_exception(failure->doom);
  }
}

void task_pool::wait_for_room(running_task* parent) {
  constexpr double spell_seconds = 0.25;
  const auto pending = [&]() -> std::uint64_t {
    if (parent != nullptr) return parent->task->family - 1;
    known_ended_.store(ended_, std::memory_order_relaxed);
    return graph_.added() - known_ended_.load(std::memory_order_relaxed);
  };
  // The first tasks may be waiting for something that the submitter has yet to do.
  while (pending() >= most_pending_ * (1 + stalls_)) {
    const std::uint64_t before = ended_;
    const auto has_room = [&] {
      return parent != nullptr ? pending() <= most_pending_ / 2
                               : have_ended(graph_.added() - (most_pending_ / 2));
    };
    await(has_room, parent == nullptr, spell_seconds);
    stalls_ = ended_ == before && options.most_pending == 0 ? stalls_ + 1 : 0;
  }
}

}  // namespace ec::detail::scheduling
