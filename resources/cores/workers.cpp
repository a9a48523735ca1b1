#include "resources/cores/workers.hpp"

#include <memory>

#include "base/cancellation.hpp"
#include "base/lazy.hpp"
#include "base/runtime_lock.hpp"
#include "base/thread.hpp"

namespace ec::detail {

class worker {
 public:
  /// Takes the worker if it is free, starting its thread if need be.
  bool reserve(core_index core) {
    if (reserved_.exchange(true, std::memory_order_acquire)) return false;
    if (!has_thread_) {
      core_ = core;
      has_thread_ = start_background_thread([this] { serve(); });
    }
    if (!has_thread_) reserved_.store(false, std::memory_order_release);
    return has_thread_;
  }

  void post(parallel_region& job, std::size_t argument) {
    job_.store(&job, std::memory_order_relaxed);
    argument_ = argument;
    const std::uint32_t before = state_.exchange(posted, std::memory_order_release);
    if ((before & sleeper_bit) != 0) futex_wake(&state_);
  }

  bool withdraw(const parallel_region& job) {
    std::uint32_t seen = posted;
    if (job_.load(std::memory_order_relaxed) != &job ||
        !state_.compare_exchange_strong(seen, idle, std::memory_order_relaxed)) {
      return false;
    }
    reserved_.store(false, std::memory_order_release);
    return true;
  }

 private:
  static constexpr std::uint32_t idle = 0, posted = 1;

  [[noreturn]] void serve() {
    for (;;) {
      std::uint32_t seen = wait_for_post();
      // A loop so short that its caller is done by now would only wait for us to join and leave.
      linger();
      if (!state_.compare_exchange_strong(seen, idle, std::memory_order_acquire)) continue;
      parallel_region& job = *job_.load(std::memory_order_relaxed);
      own_thread::pin(job.cores_.bound ? machine().pin_for(core_) : -1);
      try {
        // A process that the body spawns inherits it. Between bodies, no signal may come here.
        const signal_scope as_caller(**job.cores_.callers_signals);
        job.help(argument_);
      } catch (...) {
        has_thread_ = false;  // The body has ended this thread.
        leave(job);
        throw;
      }
      leave(job);
    }
  }

  void leave(parallel_region& job) {
    // Free first: the moment that the count is complete, the caller may want this worker again.
    reserved_.store(false, std::memory_order_release);
    futex_word* const ended = &job.ended_;
    if ((ended->fetch_add(1, std::memory_order_acq_rel) & sleeper_bit) != 0) futex_wake(ended);
  }

  /// About as long as it takes a cache line to move between cores.
  static void linger() {
    for (const double until = now() + 100e-9; now() < until;) continue;
  }

  /// Unlike `await`, spins afresh after each wake-up. The post that woke it may have been
  /// withdrawn, and to sleep again at once would make every later post pay for a wake-up.
  std::uint32_t wait_for_post() {
    while (!spin_until([&] { return state_.load(std::memory_order_relaxed) == posted; })) {
      std::uint32_t seen = state_.load(std::memory_order_relaxed);
      if (seen != posted && state_.compare_exchange_strong(seen, seen | sleeper_bit)) {
        futex_wait(state_, seen | sleeper_bit);
      }
    }
    return posted;
  }

  /// The worker polls this, so each write moves its cache line; the rest is kept off that line.
  alignas(64) futex_word state_{idle};
  alignas(64) std::atomic<bool> reserved_{false};
  std::atomic<parallel_region*> job_{nullptr};
  std::size_t argument_ = 0;
  core_index core_ = 0;
  bool has_thread_ = false;
};

namespace {

struct worker_pool {
  std::vector<worker> workers{machine().cores().size()};
};

/// A forked child has none of the threads, and starts its own.
const fork_handlers renewing([] {
  if (worker_pool* pool = lazy_instance<worker_pool>) {
    for (worker& each : pool->workers) std::construct_at(&each);
  }
});

worker& worker_of(core_index core) { return lazy<worker_pool>().workers[core]; }

}  // namespace

bool parallel_region::enlist(std::size_t member) {
  return worker_of(cores_.members[member]).reserve(cores_.members[member]);
}

void parallel_region::start(std::size_t member, std::size_t argument) {
  if (std::optional<sigset_t>& blocked = *cores_.callers_signals; !blocked)
    pthread_sigmask(SIG_SETMASK, nullptr, &blocked.emplace());
  ++started_;
  worker_of(cores_.members[member]).post(*this, argument);
}

bool parallel_region::post(std::size_t member, std::size_t argument) {
  if (!enlist(member)) return false;
  start(member, argument);
  return true;
}

void parallel_region::withdraw(std::size_t member) {
  if (worker_of(cores_.members[member]).withdraw(*this)) --started_;
}

void parallel_region::perform(std::size_t argument) try { body_(argument); } catch (...) {
  keep_exception([&](std::exception_ptr caught) {
    if (!failed_.exchange(true)) error_ = std::move(caught);
  });
}

void parallel_region::help(std::size_t argument) {
  mode_.adopt();
  if (const int stale = std::fetestexcept(watched_)) std::feclearexcept(stale);
  perform(argument);
  if (const int own = std::fetestexcept(watched_)) raised_.fetch_or(own, std::memory_order_relaxed);
}

void parallel_region::wait() {
  if (started_ == 0) return;
  await(ended_, [&](std::uint32_t ended) { return (ended & ~sleeper_bit) == started_; });
  started_ = 0;
}

void parallel_region::finish() {
  wait();
  if (const int flags = raised_.load(std::memory_order_relaxed)) std::feraiseexcept(flags);
  if (error_) std::rethrow_exception(error_);
}

}  // namespace ec::detail
