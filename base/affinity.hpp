// Where the process may run, which can change at any time, and keeping our threads there.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <bitset>
#include <ec/detail/api.hpp>

namespace ec::detail {

/// By the operating system's numbers, of which the kernel has at most this many.
using core_mask = std::bitset<8192>;

/// The cores of the main thread, as `taskset` shows them, and those of the other threads that have
/// asked since. Pinning by us or by OpenMP does not count. If they have changed, this moves every
/// `own_thread`. Needs the runtime's lock, and `lazy<openmp>()` to have been made.
const core_mask& process_affinity();

/// The same, for a thread of ours that has slept. It takes the lock.
void follow_affinity();

/// Each thread that we start has one. It names the thread, and undoes any pinning that it inherits.
class EC_API own_thread : immovable {
 public:
  own_thread();
  ~own_thread();

  /// Pins the calling one to a core, or with -1 lets it run on all of the process's.
  static void pin(int core);

 private:
  friend const core_mask& process_affinity();

  pid_t id_;
  std::atomic<int> pinned_to_{-1};
};

/// Pins any thread for a while. It is best effort.
class pinned_scope : immovable {
 public:
  explicit pinned_scope(int core);
  ~pinned_scope();

 private:
  core_mask before_;
};

}  // namespace ec::detail
