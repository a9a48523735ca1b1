// Runs bound calls in the order that their arguments demand, each where it is expected to end
// first. Link `ecbundle-scheduling`. See docs/scheduling.md.
#pragma once

#include <atomic>
#include <ec/detail/continuation.hpp>
#include <ec/introspect.hpp>
#include <initializer_list>
#include <memory>
#include <span>

namespace ec {
namespace detail::scheduling {
struct task_node;
class task_graph;
class task_pool;
}  // namespace detail::scheduling

/// A call was not run, because one that it depends on failed. `what()` has that one's message.
class EC_API dependency_failed : public error {
 public:
  using error::error;
};

/// A call was not run, because it was cancelled.
class EC_API cancelled : public error {
 public:
  using error::error;
};

/// A call that has been submitted, whatever its result. Copies are the same one, and may outlive
/// the scheduler.
class task {
 public:
  [[nodiscard]] bool done() const { return call_.done(); }
  /// In a forked child, throws `ec::error` for a task that had not ended in the parent.
  EC_API void wait() const;
  /// Waits. Null if the call has returned.
  [[nodiscard]] std::exception_ptr exception() const {
    wait();
    return call_.exception();
  }
  /// Ends it with `ec::cancelled`, and fails the tasks that need its result. False, with no effect,
  /// if it has started.
  EC_API bool cancel() const;

 protected:
  bound_call call_;

 private:
  friend class detail::scheduling::task_graph;
  friend class detail::scheduling::task_pool;

  explicit task(bound_call call) : call_(std::move(call)) {}

  /// Both are the scheduler's, and last as long as the call has not ended.
  detail::scheduling::task_pool* pool_ = nullptr;
  detail::scheduling::task_node* node_ = nullptr;
  std::uint64_t number_ = 0;
  unsigned forks_ = 0;
};

template <class Result>
class future : public task {
 public:
  explicit future(task submitted) : task(std::move(submitted)) {}

  /// Waits, and gives the result, which lives as long as any copy of this; or throws.
  template <class As = Result>
  std::add_lvalue_reference_t<As> get() const {
    wait();
    return call_.get<As>();
  }
};

struct scheduler_options {
  /// Threads for the variants that lease no device or counted resource. Zero is one for each core.
  std::size_t workers = 0;
  /// Keeps an event for each run, for `write_trace`.
  bool trace = false;
  /// `submit` waits while so many tasks have not ended. Zero is 2,048 for each worker, and lets as
  /// many more in for each quarter of a second in which none ends.
  std::size_t most_pending = 0;
};

struct task_options {
  /// Of the tasks that are ready at one place, the highest goes first.
  int priority = 0;
};

/// Any thread may submit, and so may a variant.
class EC_API scheduler {
 public:
  explicit scheduler(const scheduler_options& options = {});
  scheduler(const scheduler&) = delete;
  scheduler& operator=(const scheduler&) = delete;
  /// Waits for every task.
  ~scheduler();

  /// The call runs after the earlier ones that write what it uses, or read what it writes, and once
  /// all of `after` have returned. Its clauses are tested only then. Throws `std::invalid_argument`
  /// for a task that another scheduler has yet to finish.
  template <class Call>
  auto submit(Call call, std::span<const task> after = {}, const task_options& options = {}) {
    return future_of<Call>(add(std::move(call), after, options, false));
  }
  template <class Call>
  auto submit(Call call, std::initializer_list<task> after, const task_options& options = {}) {
    return submit(std::move(call), std::span(after.begin(), after.size()), options);
  }
  template <class Call>
  auto submit(Call call, const task_options& options) {
    return submit(std::move(call), std::span<const task>(), options);
  }

  /// A task that calls `next` with the result of `first`, if that returns. If `next` takes the
  /// future instead, it is called however that has ended.
  template <class Result, class Next>
  auto then(const future<Result>& first, Next next, const task_options& options = {}) {
    using state = detail::continuation<future<Result>, Next>;
    const bound_call call(std::make_shared<state>(first, std::move(next)));
    return future<typename state::result>(
        add(call, {static_cast<const task*>(&first), 1}, options, state::takes_future));
  }

  /// Until no task is left. In a task, until none that it has submitted is.
  void wait();

  /// Cancels every task that has not started.
  void cancel();

  /// Writes the runs so far in Chrome's JSON trace format, which Perfetto opens. Throws
  /// `std::logic_error` unless `trace` was set, and `std::system_error` if it cannot write.
  void write_trace(const std::string& path) const;

 private:
  template <class Result>
  static Result result_of(const bound<Result>&);
  /// For a call whose type is not known: the result is `get<Result>()`.
  static void result_of(const bound_call&);
  template <class Call>
  using future_of = future<decltype(result_of(std::declval<Call>()))>;

  task add(bound_call call, std::span<const task> after, const task_options& options,
           bool outlives_failure);

  [[nodiscard]] detail::scheduling::task_pool& pool() const;

  /// Owned. A forked child makes another.
  mutable std::atomic<detail::scheduling::task_pool*> pool_;
};

}  // namespace ec
