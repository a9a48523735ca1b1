// Tasks that wait for resources which someone else holds.
#include <algorithm>
#include <ec/resource_watch.hpp>

#include "scheduling/task_pool.hpp"

namespace ec::detail::scheduling {
namespace {

/// One of its choices can be had now, or its options are no longer what they were.
bool is_unblocked(const task_node& task) {
  const call_hold held(*task.call);
  if (!held) return true;
  try {
    const bound_call call(task.call);
    const std::vector<option> options = call.options();
    return std::ranges::any_of(task.choices, [&](const choice& each) {
      const auto same = [&](const option& way) {
        return way.variant == each.way.variant && way.device == each.way.device;
      };
      return std::ranges::none_of(options, same) || call.reserve(each.way).has_value();
    });
  } catch (...) {
    return true;
  }
}

/// The same for tasks that wait for the same things.
std::string wants_of(const task_node& task) {
  std::string text;
  for (const choice& each : task.choices) {
    text += each.way.variant.id();
    for (const resource_need& need : each.way.needs) {
      text.append(need.name).append(" " + std::to_string(need.amount) + " " +
                                    std::to_string(need.memory));
    }
  }
  return text;
}

}  // namespace

void task_pool::park(task_node& task) {
  parked_[wants_of(task)].push_back(&task);
  // It may have been cancelled while it was in no list.
  parked_may_be_cancelled_ |= has_ended(*task.call) || task.number <= cancelled_through_;
  has_watcher_ = has_watcher_ || add_thread([this] { watch_parked(); });
  for (place& each : placement_.places) {
    if (!has_watcher_) each.wakeup.notify_one();
  }
  something_parked_.notify_one();
  resource_watch::wake_all();
}

void task_pool::review_parked(guard& lock) {
  auto asked = std::exchange(parked_, {});
  const bool admits_all = std::exchange(parked_may_be_cancelled_, false);
  progress made;
  lock.unlock();
  for (auto& [wants, tasks] : asked) {
    if (tasks.empty() || (!admits_all && !is_unblocked(*tasks.front()))) continue;
    for (task_node* each : std::exchange(tasks, {})) admit(*each, made);
  }
  release(made);
  count_ended(made);
  lock.lock();
  for (auto& [wants, tasks] : asked) {
    if (tasks.empty()) continue;
    std::ranges::copy(parked_[wants], std::back_inserter(tasks));
    parked_[wants] = std::move(tasks);
  }
  if (waiting_tasks_ != 0) news_.notify_all();
}

void task_pool::watch_parked() {
  guard lock(mutex_);
  while (!stopping_) {
    something_parked_.wait(lock, [&] { return stopping_ || !parked_.empty(); });
    resource_watch watch;
    while (!stopping_ && !parked_.empty()) {
      review_parked(lock);
      stand_in(lock);
      if (stopping_ || parked_.empty()) break;
      lock.unlock();
      watch.wait();
      lock.lock();
    }
  }
}

}  // namespace ec::detail::scheduling
