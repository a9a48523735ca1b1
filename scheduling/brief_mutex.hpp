#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "base/wait.hpp"

namespace ec::detail::scheduling {

/// Lets about a microsecond pass, and touches no memory.
inline void relax() {
  for (int i = 0; i < 32; ++i) pause_core();
}

/// After so many tries at a lock that is held briefly, unless its holder has lost its core.
inline void back_off(unsigned tries) {
  constexpr unsigned spins = 16;
  constexpr unsigned yields = 200;
  if (tries < spins) {
    for (unsigned i = 0; i <= tries; ++i) pause_core();
  } else if (tries < yields) {
    std::this_thread::yield();
  } else {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

/// A lock that is mostly held for less than a microsecond, where sleeping would take several. Its
/// holder never has to wake anyone.
class brief_mutex {
 public:
  void lock() {
    for (unsigned tries = 0; held_.exchange(true, std::memory_order_acquire);) {
      while (held_.load(std::memory_order_relaxed)) back_off(tries++);
    }
  }

  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_{false};
};

}  // namespace ec::detail::scheduling
