// The steps in the life of a bound call. `ec::bound_call` takes them all at once; `ec::scheduler`
// has work to do between them.
#pragma once

#include <ec/bound_call.hpp>
#include <thread>

#include "base/wait.hpp"

namespace ec::detail {

// `call_state::status`, beside `sleeper_bit`.
inline constexpr std::uint32_t started_bit = 1;
inline constexpr std::uint32_t ended_bit = 2;
inline constexpr std::uint32_t held_bit = 4;

/// While one lives, no other thread can start the call or end it, so its arguments stay.
class call_hold : immovable {
 public:
  /// Waits for any other. It is false if the call has started.
  explicit call_hold(call_state& call) {
    for (std::uint32_t seen = 0; !call.status.compare_exchange_weak(seen, seen | held_bit);) {
      if ((seen & started_bit) != 0) return;
      if ((seen & held_bit) != 0) std::this_thread::sleep_for(std::chrono::microseconds(20));
      seen &= sleeper_bit;
    }
    held_ = &call;
  }
  ~call_hold() { release(); }

  explicit operator bool() const { return held_ != nullptr; }
  void start() { std::exchange(held_, nullptr)->status.fetch_xor(held_bit | started_bit); }
  void release() {
    if (held_ != nullptr)
      std::exchange(held_, nullptr)->status.fetch_and(~held_bit, std::memory_order_release);
  }

 private:
  call_state* held_ = nullptr;
};

inline bool has_ended(const call_state& call) {
  return (call.status.load(std::memory_order_acquire) & ended_bit) != 0;
}

/// After a run that has not ended it.
inline void unstart(call_state& call) {
  call.status.fetch_and(~started_bit, std::memory_order_release);
}

inline void end(call_state& call) {
  if (call.listener != nullptr) std::exchange(call.listener, nullptr)->before_end(call);
  if ((call.status.fetch_or(ended_bit, std::memory_order_release) & sleeper_bit) != 0)
    futex_wake(&call.status);
}

/// A lease that is no thread's current frame, until a call runs inside it.
struct reserved : immovable {
  reserved() {
    held.emplace().is_reservation = true;
    current_frame = held->parent;
  }
  ~reserved() {
    frame* const this_threads = current_frame;
    held.reset();
    current_frame = this_threads;
  }

  std::optional<lease> held;
  /// The device of its first device clause.
  lease_bounds bounds;
};

/// As `bound_call::reserve`. Null inside, for a variant that leases nothing.
EC_API std::optional<std::unique_ptr<reserved>> reserve(call_state& call, const option& wanted);

enum class attempt : std::uint8_t {
  /// The call has a result or a failure, and is yet to be ended.
  done,
  declined,
  /// The variant could not have its resources.
  busy,
};

/// Runs a call that has been started, and frees `with`. With no `only`, it goes as a plain call
/// would. It throws only if the thread is being cancelled, and then ends the call.
EC_API attempt run_started(call_state& call, const variant_record* only,
                           std::unique_ptr<reserved> with);

}  // namespace ec::detail
