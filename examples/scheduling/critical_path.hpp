// A whole scheduler. It takes a batch of calls, and runs first the one that the longest chain of
// work is waiting for. docs/own-scheduler.md walks through it.
#pragma once

#include <algorithm>
#include <ec/introspect.hpp>
#include <ec/resource_watch.hpp>
#include <ec/tracker.hpp>
#include <map>
#include <mutex>
#include <thread>

class critical_path_scheduler {
 public:
  void submit(const ec::bound_call& call) {
    const std::vector<std::size_t> earlier = tracker_.add(call);
    for (const std::size_t each : earlier) tasks_[each].later.push_back(tasks_.size());
    tasks_.push_back({.call = call, .blockers = earlier.size()});
  }

  /// Runs all that has been submitted. After a call fails it starts no more, and throws the same.
  void run(std::size_t threads) {
    for (std::size_t i = tasks_.size(); i-- > 0;) {
      task& own = tasks_[i];
      for (const std::size_t each : own.later) own.path = std::max(own.path, tasks_[each].path);
      const std::vector<ec::option> ways = options_of(own.call);
      own.path += 1e-6 + (ways.empty() ? 0 : seconds(ways.front()));
      if (own.blockers == 0) ready_.emplace(own.path, i);
    }
    left_ = tasks_.size();
    for (std::vector<std::jthread> workers; workers.size() < threads;)
      workers.emplace_back([this] { work(); });
    tracker_ = {};
    tasks_.clear();
    ready_.clear();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  struct task {
    ec::bound_call call;
    std::size_t blockers;
    std::vector<std::size_t> later{};
    /// Seconds from its start to the end of the batch, on a machine of any size.
    double path = 0;
  };

  /// A variant that has never run counts as quick, and so gets its trial.
  static double seconds(const ec::option& way) {
    return way.estimate ? (*way.estimate + way.transfer).count() : 0;
  }

  static std::vector<ec::option> options_of(const ec::bound_call& call) {
    std::vector<ec::option> ways = call.options();
    std::ranges::stable_sort(
        ways, {}, [](const ec::option& way) { return std::pair(!way.preferred, seconds(way)); });
    return ways;
  }

  void work() {
    ec::resource_watch watch;  // Made before looking, so that no news is missed.
    for (std::unique_lock lock(mutex_); left_ != 0 && !failure_;) {
      if (run_one(lock)) continue;
      lock.unlock();
      watch.wait();
      lock.lock();
    }
  }

  /// False if every call is waiting, for another or for a resource.
  bool run_one(std::unique_lock<std::mutex>& lock) {
    for (auto at = ready_.begin(); at != ready_.end(); ++at) {
      const task& own = tasks_[at->second];
      const std::vector<ec::option> ways = options_of(own.call);
      std::optional<ec::reservation> reserved;
      for (const ec::option& each : ways) {
        if (!reserved) reserved = own.call.reserve(each);
      }
      if (!reserved && !ways.empty()) continue;
      auto entry = ready_.extract(at);
      lock.unlock();
      // With no option, a plain run ends the call with the explanation.
      const bool has_ended = reserved ? own.call.run(*std::move(reserved)) : (own.call.run(), true);
      lock.lock();
      has_ended ? finish(own) : void(ready_.insert(std::move(entry)));
      ec::resource_watch::wake_all();
      return true;
    }
    return false;
  }

  void finish(const task& own) {
    --left_;
    if (!failure_) failure_ = own.call.exception();
    for (const std::size_t each : own.later) {
      if (--tasks_[each].blockers == 0) ready_.emplace(tasks_[each].path, each);
    }
  }

  ec::tracker tracker_;
  std::vector<task> tasks_;
  std::mutex mutex_;
  std::multimap<double, std::size_t, std::greater<>> ready_;
  std::size_t left_ = 0;
  std::exception_ptr failure_;
};
