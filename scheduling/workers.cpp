// The pool's threads: when they start, sleep and wake, and what they take next.
#include <ec/resource_watch.hpp>
#include <ec/resources.hpp>

#include "base/cancellation.hpp"
#include "base/clock.hpp"
#include "base/thread.hpp"
#include "scheduling/task_pool.hpp"

namespace ec::detail::scheduling {

bool task_pool::add_thread(std::function<void()> body) {
  threads_.reserve(threads_.size() + 1);  // Dropping a running thread would end the program.
  std::thread started = start_thread(std::move(body));
  return started.joinable() && (threads_.push_back(std::move(started)), true);
}

void task_pool::note_staffing() {
  const place& at = host();
  const bool is_watched = at.has_spinner || at.woken != 0 || (at.has_dozer && at.awake != 0);
  const bool wanted = !is_watched && at.awake + at.resuming < at.slots;
  if (wants_rousing_.load(std::memory_order_relaxed) != wanted) wants_rousing_ = wanted;
}

void task_pool::rouse_for_brief() {
  if (!wants_rousing_.load(std::memory_order_relaxed)) return;
  const guard lock(mutex_);
  rouse(host(), true);
}

void task_pool::rouse(place& at, bool for_brief) {
  if (at.on_device != nullptr) stage_next(at);
  if ((at.queue.empty() && !for_brief) || at.has_spinner || at.woken != 0 ||
      at.awake + at.resuming >= at.slots) {
    return;
  }
  if (at.asleep != 0) {
    ++at.woken;
    at.wakeup.notify_one();
  } else if (const std::size_t slot = at.busy_until.size(); add_thread(
                 [this, &at, slot, track = trace_.tracks.size()] { work(at, slot, track); })) {
    at.busy_until.push_back(0);
    ++at.woken;
    trace_.tracks.push_back(std::string(at.name.empty() ? "host" : at.name) + " #" +
                            std::to_string(slot));
  } else if (at.awake == 0) {
    has_unstaffed_ = true;
  }
  note_staffing();
}

void task_pool::stand_in(guard& lock, bool even_if_nested) {
  // A task that submits another leaves it to the loop that it is in.
  if (!has_unstaffed_ || (own_task() != nullptr && !even_if_nested)) return;
  const uncancellable in_the_pool;
  // Like any worker, it is outside all leases and limits.
  running_task in(*this, nullptr, nullptr);
  const float_mode callers_mode = float_mode::of_thread();
  if (!callers_track_) callers_track_ = trace_.tracks.size(), trace_.tracks.emplace_back("callers");
  in.track = *callers_track_;
  progress made;
  while (has_unstaffed_.exchange(false)) {
    for (place& at : placement_.places) {
      while (at.awake + at.asleep + at.woken == 0) {
        task_node* task = at.queue.empty() ? nullptr : placement_.take(at);
        const bool is_placed = task != nullptr;
        if (!is_placed && &at == &host()) task = brief_queues_.take(0);
        if (task == nullptr) break;
        // With no thread at all, nobody could wait for its resources.
        const bool last_chance =
            threads_.empty() && std::ranges::count(task->choices, false, &choice::busy) == 1;
        has_unstaffed_ = true;  // For the task, should it wait.
        lock.unlock();
        is_placed ? void(run_placed(*task, in, made, last_chance)) : admit(*task, made);
        release(made);
        count_ended(made);
        lock.lock();
      }
    }
  }
  callers_mode.adopt();
}

void task_pool::take_seat(worker& self) {
  if (self.own_seat.take(extra_seats_)) return;
  count_ended(self.made);
  // Counting the cores again notices a change of affinity.
  for (resource_watch watch; (usable_cores(), !self.own_seat.take(extra_seats_)) && !stopping_;)
    watch.wait();
}

void task_pool::idle(worker& self, guard& lock) {
  place& at = self.at;
  const bool is_host = &at == &host();
  const auto has_work = [&] {
    return !at.queue.empty() || (is_host && !brief_queues_.are_empty());
  };
  // One worker polls for about as long as waking would take.
  const bool polls = !at.is_crowded() && !std::exchange(at.has_spinner, true);
  note_staffing();
  lock.unlock();
  self.own_seat.leave();
  count_ended(self.made);
  constexpr double polling_seconds = 50e-6;
  for (const double end = now() + polling_seconds;
       polls && !at.has_work.load(std::memory_order_relaxed) &&
       (!is_host || brief_queues_.seem_empty()) && now() < end;) {
    relax();
    std::this_thread::yield();
  }
  lock.lock();
  at.has_spinner = at.has_spinner && !polls;

  // While another works, a steady trickle of brief tasks should not wake this one for each.
  --at.awake;
  const bool dozes = std::exchange(self.has_met_brief_tasks, false) && at.awake != 0 &&
                     !std::exchange(at.has_dozer, true);
  note_staffing();
  if (at.resuming != 0) news_.notify_all();
  if (!stopping_ && (at.awake + at.resuming >= at.slots || !has_work())) {
    ++at.asleep;
    if (dozes || has_unwatched()) {
      at.wakeup.wait_for(lock, std::chrono::microseconds(500));
    } else if (placement_.is_outdated()) {
      at.wakeup.wait_for(lock, std::chrono::duration<double>(placement_.next_rebalance() - now()));
    } else {
      at.wakeup.wait(lock);
    }
    --at.asleep;
    at.woken = 0;
    ++at.awake;
    at.has_dozer = at.has_dozer && !dozes;
    note_staffing();
    lock.unlock();
    (void)usable_cores();  // Follows any change of affinity.
    lock.lock();
    return;
  }
  ++at.awake;
  at.has_dozer = at.has_dozer && !dozes;
  note_staffing();
}

void task_pool::run_brief_tasks(worker& self, running_task& in) {
  const std::size_t lane = self.slot % brief_queues_.inbox();
  // Few enough that a submitter who waits for room is not kept long.
  const std::uint64_t uncounted = std::min<std::size_t>(64, most_pending_ / (4 * self.at.slots));
  self.has_met_brief_tasks = true;
  task_node* next = nullptr;
  for (int polls = 0;
       !self.at.is_pressing.load(std::memory_order_relaxed) && self.own_seat.is_taken();) {
    if (next == nullptr) next = brief_queues_.take(lane);
    if (next == nullptr) {
      if (++polls > 4) break;
      relax();
      continue;
    }
    polls = 0;
    if (wants_rousing_.load(std::memory_order_relaxed) && !brief_queues_.seem_empty())
      rouse_for_brief();
    if (self.made.ended > uncounted) count_ended(self.made);
    if (!run_if_brief(*next, in, self.made)) admit(*next, self.made);
    next = self.made.ready.empty() && !self.made.has_news ? nullptr : release(self.made, lane);
  }
  float_mode().adopt();
  if (next == nullptr) return;
  brief_queues_.push(lane, {&next, 1});
  rouse_for_brief();
}

void task_pool::work(place& at, std::size_t slot, std::size_t track) {
  const uncancellable in_the_pool;
  worker self(at, slot);
  running_task in(*this, nullptr, &self);
  in.track = track;
  guard lock(mutex_);
  const bool is_host = &at == &host();
  at.woken = 0;
  ++at.awake;
  note_staffing();
  while (!stopping_) {
    if (has_unwatched()) review_parked(lock);
    if (placement_.is_outdated() && now() >= placement_.next_rebalance()) {
      placement_.rebalance(now);
      for (place& each : placement_.places) {
        if (&each != &at) rouse(each);
      }
    }
    stand_in(lock);
    const bool has_brief = is_host && !brief_queues_.seem_empty();
    if (at.is_crowded() || (at.queue.empty() && !has_brief)) {
      idle(self, lock);
    } else if (const bool lacks_seat = is_host && !self.own_seat.is_taken();
               lacks_seat || (has_brief && !at.is_pressing)) {
      lock.unlock();
      lacks_seat ? take_seat(self) : run_brief_tasks(self, in);
      lock.lock();
    } else if (at.queue.empty()) {
      at.is_pressing = false;  // It was for a task that wants to go on, and that has its slot.
    } else {
      task_node& task = *placement_.take(at);
      at.busy_until[slot] = now() + (task.chosen != nullptr ? task.load / task.chosen->width : 0);
      rouse(at, has_brief);
      lock.unlock();
      count_ended(self.made);
      run_placed(task, in, self.made);
      lock.lock();
      at.busy_until[slot] = 0;
      if (at.queue.empty()) placement_.note_idle_place();
      if (self.made.ready.empty() && !self.made.has_news) continue;
      // This one is about to look, so the first of them need wake no other.
      const bool looks = !std::exchange(at.has_spinner, true);
      lock.unlock();
      release(self.made);
      lock.lock();
      at.has_spinner = at.has_spinner && !looks;
      note_staffing();
    }
  }
}

}  // namespace ec::detail::scheduling
