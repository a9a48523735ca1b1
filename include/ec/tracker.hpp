// Dependencies from the arguments, for a scheduler of one's own. See docs/own-scheduler.md.
#pragma once

#include <ec/bound_call.hpp>

namespace ec {
namespace detail {
class tracker_state;
}

/// Any thread may use one, and its calls may outlive it.
class EC_API tracker {
 public:
  tracker();

  /// Calls are numbered from zero, as they are added. Gives the numbers of the earlier ones that
  /// must end before this one runs or is failed, in ascending order, less those that have ended. It
  /// orders an `ec::commutes` as any other write. Throws `std::invalid_argument` for a call that
  /// has started, or that a tracker has already.
  [[nodiscard]] std::vector<std::size_t> add(const bound_call& call);

 private:
  std::shared_ptr<detail::tracker_state> state_;
};

}  // namespace ec
