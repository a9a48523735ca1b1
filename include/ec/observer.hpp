// Seeing what every call does.
#pragma once

#include <chrono>
#include <ec/introspect.hpp>
#include <functional>

namespace ec {
namespace detail {
struct observer_slot;
}

enum class ending : std::uint8_t { returned, declined, threw };

/// One run of a variant. A call that falls back makes several.
struct decision {
  any_bundle bundle;
  ec::variant variant;
  /// The value of EC_METRIC, if there is one.
  std::optional<double> metric;
  std::chrono::steady_clock::time_point start;
  std::chrono::duration<double> duration;
  ec::ending ending;
};

/// While one lives, every call of every bundle goes by way of the runtime, and is timed. With none,
/// calls cost what they did.
class EC_API observer {
 public:
  /// `hook` runs on the calling thread, so on several at once, before the variant's resources are
  /// freed. It must not throw. The calls that it makes are not observed.
  explicit observer(std::function<void(const decision&)> hook);
  observer(const observer&) = delete;
  observer& operator=(const observer&) = delete;
  /// Waits for hooks that are running, so a hook must not destroy its observer.
  ~observer();

 private:
  std::shared_ptr<detail::observer_slot> slot_;
};

}  // namespace ec
