// A whole scheduler: the most urgent call that can run goes first. docs/scheduling.md walks through
// it.
#pragma once

#include <ec/introspect.hpp>
#include <ec/resource_watch.hpp>
#include <map>
#include <mutex>
#include <thread>

class priority_scheduler {
 public:
  explicit priority_scheduler(std::size_t threads) {
    while (threads_.size() < threads) threads_.emplace_back([this] { work(); });
  }
  priority_scheduler(const priority_scheduler&) = delete;
  priority_scheduler& operator=(const priority_scheduler&) = delete;

  /// Runs all that is queued first.
  ~priority_scheduler() {
    closing_ = true;
    ec::resource_watch::wake_all();
  }

  void submit(int priority, const ec::bound_call& call) {
    const std::scoped_lock lock(mutex_);
    queue_.emplace(priority, call);
    ec::resource_watch::wake_all();
  }

 private:
  void work() {
    ec::resource_watch watch;  // Made before looking, so that no news is missed.
    for (;;) {
      const bool closing = closing_;
      std::unique_lock lock(mutex_);
      if (closing && queue_.empty()) return ec::resource_watch::wake_all();
      if (!run_one(lock)) {
        lock.unlock();
        watch.wait();
      }
    }
  }

  /// False if every call is waiting for a resource.
  bool run_one(std::unique_lock<std::mutex>& lock) {
    for (auto at = queue_.begin(); at != queue_.end(); ++at) {
      const auto [priority, call] = *at;
      const std::vector<ec::option> options = call.options();
      std::optional<ec::reservation> reserved;
      for (const ec::option& each : options) {
        if (!reserved) reserved = call.reserve(each);
      }
      if (!reserved && !options.empty()) continue;
      queue_.erase(at);
      lock.unlock();
      if (!reserved) {
        call.run();  // It never could run: this ends it with the explanation.
      } else if (!call.run(*std::move(reserved))) {
        submit(priority, call);  // The variant declined, and is no longer among its options.
      }
      return true;
    }
    return false;
  }

  std::mutex mutex_;
  std::multimap<int, ec::bound_call, std::greater<>> queue_;
  std::atomic<bool> closing_ = false;
  std::vector<std::jthread> threads_;  // Last, so that they are joined first.
};
