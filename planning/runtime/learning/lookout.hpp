// A settled call reads no clock and counts nothing. So it takes a thread to send some to the
// runtime again. That runs only while a bundle is being called often, and its calls are short.
#pragma once

namespace ec::detail::planning {

class sleeper {
 public:
  /// Under the runtime's lock. False if there is nothing left to wake later.
  virtual bool wake_what_is_due(double now) = 0;

 protected:
  ~sleeper() = default;
};

[[nodiscard]] bool is_lookout_running();

/// From now on, asks it a few times a second for as long as it has anything to wake. If no thread
/// can be started, it sleeps on.
void watch_over(sleeper& one);

}  // namespace ec::detail::planning
