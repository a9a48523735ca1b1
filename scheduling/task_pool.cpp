#include "scheduling/task_pool.hpp"

#include <algorithm>
#include <ec/resource_watch.hpp>
#include <ec/resources.hpp>
#include <utility>

#include "base/cancellation.hpp"
#include "base/clock.hpp"
#include "base/lazy.hpp"
#include "resources/cores/core_set.hpp"
#include "resources/devices/stand_ins.hpp"

namespace ec::detail::scheduling {
namespace {

std::size_t workers_for(const scheduler_options& options) {
  return options.workers != 0 ? options.workers : usable_cores();
}

void keep_failure(call_state& call) {
  keep_exception([&](std::exception_ptr caught) { call.failure = std::move(caught); });
}

std::exception_ptr cancellation_of(const bound_call& call) {
  return std::make_exception_ptr(
      cancelled("this call of " + call.bundle().name() + " was cancelled"));
}

void find_choices(task_node& task) {
  auto& ways = per_thread<std::vector<option>>();
  const bound_call call(task.call);
  call.options(ways);
  if (ways.empty()) return;
  task.metric = call.metric().value_or(0);
  task.key = call.key().value_or(0);
  if (std::isnan(task.key)) task.key = 0;
  // One that has been asked for by name is waited for.
  const option first = {.variant = ways.front().variant, .preferred = ways.front().preferred};
  task.choices.reserve(ways.size());
  for (option& each : ways) {
    if (!first.preferred || each.variant == first.variant)
      task.choices.push_back({std::move(each)});
  }
}

/// Whether nothing more is to be learned by placing calls like this one.
bool is_settled(const task_node& task) {
  return task.choices.size() == 1 || std::ranges::all_of(task.choices, [&](const choice& each) {
           return !each.busy && each.seconds >= task.chosen->seconds &&
                  (each.way.estimate.has_value() &&
                   (each.way.learned_from == 0 || !each.seen->is_untried()));
         });
}

bool has_cores_around(const frame& in) {
  const core_set* scope = cores_in_scope(&in);
  return scope != nullptr && scope->held;
}

}  // namespace

running_task::running_task(task_pool& of, frame* around, worker* by)
    : task_frame{{.parent = around, .shares = {}, .is_task = true},
                 by != nullptr ? &by->own_seat : nullptr},
      pool(of),
      runner(by) {}

task_pool::task_pool(const scheduler_options& given)
    : options(given),
      most_pending_(options.most_pending != 0 ? options.most_pending : 2048 * workers_for(options)),
      extra_seats_(options.workers - std::min(options.workers, usable_cores())),
      graph_(*this, options.trace),
      brief_queues_(workers_for(options)),
      placement_(brief_queues_.inbox()) {
  if (running_task* maker = running_task::current()) maker->has_made_scheduler = true;
}

task_pool::~task_pool() {
  const uncancellable until_joined;
  {
    const guard lock(mutex_);
    stopping_ = true;
    for (place& each : placement_.places) each.wakeup.notify_all(), each.to_stage.notify_all();
    something_parked_.notify_all();
  }
  announce_release();
  for (std::thread& each : threads_) each.join();
}

running_task* task_pool::own_task() const {
  running_task* const in = running_task::current();
  return in != nullptr && &in->pool == this && in->task != nullptr ? in : nullptr;
}

task task_pool::submit(bound_call call, std::span<const task> after, int priority,
                       bool outlives_failure) {
  for (const task& each : after) {
    if (each.pool_ != this && !each.done())
      throw std::invalid_argument("a task can depend only on those of its own scheduler");
  }
  if (has_ended(*call.state()))
    throw std::invalid_argument("this call of " + call.bundle().name() + " has ended already");
  running_task* const parent = own_task();
  if (parent != nullptr
          ? parent->task->family > most_pending_
          : graph_.added() - known_ended_.load(std::memory_order_relaxed) >= most_pending_) {
    wait_for_room(parent);
  }

  // The thread's own, for its room; but a clause or a destructor may submit too.
  auto& spare = per_thread<task_list>();
  progress made{.ready = std::move(spare)};
  task handle = graph_.add(
      std::move(call),
      {after, priority, outlives_failure, parent != nullptr ? parent->task : nullptr}, made);
  handle.forks_ = forks;
  release(made);
  if (made.ended != 0) count_ended(made);
  spare = std::move(made.ready);
  if (has_unstaffed_.load(std::memory_order_relaxed)) {
    guard lock(mutex_);
    stand_in(lock);
  }
  return handle;
}

task_node* task_pool::release(progress& made, std::optional<std::size_t> lane) {
  std::size_t brief = 0;
  // More may become ready meanwhile.
  for (std::size_t i = 0; i < made.ready.size(); ++i) {  // NOLINT(modernize-loop-convert)
    task_node& task = *made.ready[i];
    if (!brief_choices_.is_likely(*task.call)) {
      admit(task, made);
    } else if (task.priority == 0 && task.parent.load(std::memory_order_relaxed) == nullptr) {
      made.ready[brief++] = &task;
    } else {
      task.choices.clear();
      task.is_examined = false;
      const guard lock(mutex_);
      rouse(placement_.assign(&task, 0));
      made.has_news |= waiting_tasks_ != 0 && task.parent != nullptr;
    }
  }
  task_node* const next = lane && brief != 0 ? made.ready.front() : nullptr;
  if (const auto rest = std::span(made.ready).first(brief).subspan(next != nullptr ? 1 : 0);
      !rest.empty()) {
    brief_queues_.push(lane.value_or(brief_queues_.inbox()), rest);
    rouse_for_brief();
  }
  made.ready.clear();
  if (std::exchange(made.has_news, false)) {
    const guard lock(mutex_);
    news_.notify_all();
  }
  return next;
}

void task_pool::count_ended(progress& made) {
  if (made.ended == 0) return;
  // Under the lock, or the scheduler could be destroyed while a thread that is not ours is here.
  const guard lock(mutex_);
  const std::uint64_t ended = ended_ += std::exchange(made.ended, 0);
  if (ended < ended_awaited_) return;
  ended_awaited_ = UINT64_MAX;
  news_.notify_all();
}

bool task_pool::is_to_run(task_node& task, call_hold& held, progress& made) {
  if (!held) return graph_.pass_over(task, made), false;
  if (task.failure == nullptr && task.number > cancelled_through_.load(std::memory_order_relaxed))
    return true;
  held.start();
  if (task.number <= cancelled_through_) {
    task.call->failure = cancellation_of(bound_call(task.call));
    task.failure = failure_of(*task.call);
    task.failure->is_seen = true;
  } else {
    task.call->failure = task.failure->doom;
  }
  graph_.finish(task, made);
  return false;
}

void task_pool::admit(task_node& task, progress& made) {
  const uncancellable in_the_pool;
  task.choices.clear();
  task.is_examined = true;
  task.is_staged = false;
  {
    call_hold held(*task.call);
    if (!is_to_run(task, held, made)) return;
    try {
      find_choices(task);
    } catch (...) {  // From a clause or a strategy.
      held.start();
      keep_failure(*task.call);
      return graph_.finish(task, made);
    }
  }
  const guard lock(mutex_);
  made.has_news |= waiting_tasks_ != 0 && task.parent != nullptr;
  placement_.resolve(task);
  rouse(placement_.assign(&task, task.choices.size() > 1 ? now() : 0));
}

void task_pool::begin_run(task_node& task, running_task& in) {
  in.task = &task;
  if (in.runner != nullptr) in.runner->own_seat.has_task.store(true, std::memory_order_relaxed);
}

/// Before anyone who waits for the task can see that it has ended.
void task_pool::end_run(running_task& in) {
  in.task = nullptr;
  if (in.runner != nullptr && in.parent == nullptr)
    in.runner->own_seat.has_task.store(false, std::memory_order_relaxed);
}

bool task_pool::run_if_brief(task_node& task, running_task& in, progress& made) {
  constexpr unsigned runs_for_a_sample = 61;
  call_state& call = *task.call;
  call_hold held(call);
  if (!is_to_run(task, held, made)) return true;
  task.mode.adopt();
  try {
    const auto kind = brief_choices::kind_of(call);
    brief_choices::entry* const known = kind ? brief_choices_.find(*kind) : nullptr;
    const variant_record* const variant =
        known != nullptr ? known->variant.load(std::memory_order_acquire) : nullptr;
    if (variant == nullptr) {
      float_mode().adopt();
      return brief_choices_.set_likely(call, false), false;
    }
    held.start();
    begin_run(task, in);
    const bool is_timed = in.runner != nullptr && ++in.runner->brief_runs % runs_for_a_sample == 0;
    const double start = is_timed ? now() : 0;
    call.invoke(*variant, in);
    if (is_timed && now() - start > brief_seconds) known->variant = nullptr;
  } catch (...) {
    if (held) held.start();
    keep_failure(call);
  }
  end_run(in);
  graph_.finish(task, made);
  return true;
}

bool task_pool::run_placed(task_node& task, running_task& in, progress& made, bool last_chance) {
  if (!task.is_examined) {
    if (!run_if_brief(task, in, made)) admit(task, made);
    float_mode().adopt();
    return true;
  }
  call_state& call = *task.call;
  call_hold held(call);
  const auto staged = std::move(task.staged);
  if (!held || task.number <= cancelled_through_) {
    {
      const guard lock(mutex_);
      placement_.learn(task, std::nullopt);
    }
    return !is_to_run(task, held, made);
  }
  std::vector<buffer_argument> copies;
  for (const auto& [owner, range] : staged) copies.push_back({range, false, true});
  const stand_ins for_spans(copies);
  const transfer_log moved(options.trace);
  const option* const way = task.chosen != nullptr ? &task.chosen->way : nullptr;
  std::optional<brief_choices::kind> kind;
  attempt how = attempt::busy;
  const double start = now();
  task.mode.adopt();
  try {
    if (!options.trace && in.runner != nullptr) kind = brief_choices::kind_of(call);
    // Cores that a waiting task has leased cannot be reserved, but a call can have them.
    const bool reserves = way != nullptr && !has_cores_around(in);
    auto resources = reserves ? reserve(call, *way) : std::optional(std::unique_ptr<reserved>());
    if (resources || last_chance) {
      held.start();
      begin_run(task, in);
      how = run_started(call, resources && way != nullptr ? way->variant.state().record : nullptr,
                        std::move(resources).value_or(nullptr));
      if (how != attempt::done) unstart(call);
    }
  } catch (...) {  // From a clause.
    if (held) held.start();
    keep_failure(call);
    how = attempt::done;
  }
  end_run(in);
  float_mode().adopt();  // Placing works with infinities, on which a task's mode may trap.
  const double seconds = now() - start;
  const bool has_returned = how == attempt::done && call.failure == nullptr;
  held.release();

  guard lock(mutex_);
  placement_.learn(task, has_returned ? std::optional(seconds) : std::nullopt);
  if (how == attempt::busy) return requeue_busy(task), false;
  if (way != nullptr) {
    if (has_returned && !copies.empty() && !for_spans.were_used())
      task.chosen->seen->ignores_spans = true;
    if (kind && has_returned && seconds < brief_seconds && is_settled(task) &&
        brief_choices_.note(*kind, way->variant.state())) {
      brief_choices_.set_likely(call, true);
    }
    if (options.trace) {
      trace_.add(moved, task.number, in.track);
      trace_.runs.push_back({any_bundle(call.bundle), way->variant, task.number, in.track, start,
                             seconds, task.chosen->seconds,
                             has_returned           ? "returned"
                             : how == attempt::done ? "threw"
                                                    : "declined"});
    }
  }
  lock.unlock();
  how == attempt::done ? graph_.finish(task, made) : admit(task, made);
  return true;
}

void task_pool::requeue_busy(task_node& task) {
  task.chosen->busy = true;
  if (task.parent != nullptr && waiting_tasks_ != 0) news_.notify_all();
  if (std::ranges::all_of(task.choices, &choice::busy)) return park(task);
  rouse(placement_.assign(&task, now()));
}

bool task_pool::cancel(const task& which) {
  call_state& call = *which.call_.state();
  if (which.forks_ != forks_so_far()) return false;
  const std::exception_ptr why = cancellation_of(which.call_);
  call_hold held(call);
  if (!held) return false;
  held.start();
  call.failure = why;
  call.cause = failure_of(call);
  call.cause->is_seen = true;
  // It keeps its place in the graph, since later tasks rely on it to wait for earlier ones.
  task_pool& pool = *which.pool_;
  pool.graph_.excuse(*which.node_);
  {
    const guard lock(pool.mutex_);
    end(call);
    pool.parked_may_be_cancelled_ = true;
    pool.news_.notify_all();
  }
  announce_release();
  return true;
}

void task_pool::cancel_all() {
  cancelled_through_ = graph_.latest_number();
  const guard lock(mutex_);
  parked_may_be_cancelled_ = true;
  announce_release();
}

void task_pool::write_trace(const std::string& path) {
  if (!options.trace)
    throw std::logic_error("this scheduler keeps no trace; make it with {.trace = true}");
  guard lock(mutex_);
  trace so_far = trace_;
  lock.unlock();
  so_far.links = graph_.history();
  so_far.write(path);
}

}  // namespace ec::detail::scheduling
