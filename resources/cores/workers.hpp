// The thread pool: at most one thread for each core, started when first needed.
//
// Holding a core means owning its worker, so there is no queue and no stealing: work is handed
// straight to a mailbox. The caller's thread stands for the first core of its set.
#pragma once

#include <cfenv>
#include <ec/detail/function_ref.hpp>
#include <exception>

#include "base/float_mode.hpp"
#include "base/wait.hpp"
#include "resources/cores/core_set.hpp"

namespace ec::detail {

/// One parallel region: a body that the caller runs as member 0, and helpers as other members.
/// They take the caller's floating-point mode and signal mask, and give it the flags that they
/// raise.
class parallel_region : immovable {
 public:
  parallel_region(const core_set& cores, function_ref<void(std::size_t)> body)
      : body_(body), cores_(cores) {}
  /// Waits for the helpers, which matters if the caller's thread is being cancelled.
  ~parallel_region() { wait(); }

  /// Reserves the worker of `cores.members[member]`. Fails if its thread cannot be started, or if
  /// it is busy, which takes a lease from before a `fork`.
  bool enlist(std::size_t member);
  /// Makes an enlisted worker run `body(argument)`.
  void start(std::size_t member, std::size_t argument);
  /// Enlists and starts in one step.
  bool post(std::size_t member, std::size_t argument);
  /// Takes the work back from a worker that has not begun it yet.
  void withdraw(std::size_t member);

  /// Runs `body(argument)` on this thread, and keeps the first exception.
  void perform(std::size_t argument);

  /// Waits for all that were started, and rethrows the first exception.
  void finish();

 private:
  friend class worker;

  /// `perform`, on a helper.
  void help(std::size_t argument);
  void wait();

  function_ref<void(std::size_t)> body_;
  const core_set& cores_;
  float_mode mode_ = float_mode::of_thread();
  /// The floating-point flags that the caller lacks, and those of them that helpers have raised.
  int watched_ = FE_ALL_EXCEPT & ~std::fetestexcept(FE_ALL_EXCEPT);
  std::atomic<int> raised_{0};
  /// Counts the helpers that have ended.
  futex_word ended_{0};
  std::uint32_t started_ = 0;
  std::atomic<bool> failed_{false};
  std::exception_ptr error_;
};

}  // namespace ec::detail
