// The core that a scheduler's worker is busy on. It is counted, and is no core in particular, since
// workers are not pinned. Leases take only the cores that are left.
#pragma once

#include <atomic>
#include <ec/detail/lease.hpp>

namespace ec::detail {

class EC_API seat : immovable {
 public:
  ~seat() { leave(); }

  /// False if every core is leased or sat on, unless there are to be `extra` more seats than cores.
  /// A release is announced as for any resource.
  bool take(std::size_t extra);
  void leave();
  [[nodiscard]] bool is_taken() const { return is_taken_; }

  /// Between tasks, its worker is about to start another or to leave.
  std::atomic<bool> has_task{false};

 private:
  friend struct core_ledger;

  seat* next_ = nullptr;
  /// Only its own thread writes this.
  bool is_taken_ = false;
  /// A lease within the task has it for now. Guarded by the runtime's lock.
  bool is_in_lease_ = false;
  unsigned forks_ = 0;
};

/// What a task runs in. Its `is_task` is set.
struct task_frame : frame {
  /// A lease of cores within the task counts this one as free. May be null.
  seat* sits_on = nullptr;
};

inline task_frame* task_around(frame* from) {
  while (from != nullptr && !from->is_task) from = from->parent;
  return static_cast<task_frame*>(from);
}

/// Whether it is outside every lease and limit.
inline bool is_unconfined(const frame* from) {
  for (; from != nullptr; from = from->parent) {
    if (!from->shares.empty() || from->cores != nullptr || from->closed) return false;
  }
  return true;
}

/// While one lives, workers may sit on the cores that the calling thread has leased, since it only
/// waits for them.
class EC_API cores_on_loan : immovable {
 public:
  cores_on_loan();
  ~cores_on_loan();

 private:
  std::size_t count_ = 0;
};

}  // namespace ec::detail
