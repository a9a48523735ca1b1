#pragma once

#include <ec/variant.hpp>
#include <memory>

namespace ec {
namespace detail {
struct background_task;
}

/// What `bundle::prepare` started. It can be discarded: the work goes on, and a later call waits
/// only for the parts that it needs.
class EC_API preparation {
 public:
  preparation(ec::variant chosen, std::shared_ptr<detail::background_task> task)
      : chosen_(chosen), task_(std::move(task)) {}

  /// The variant that was prepared for. A later call decides again, as resources may have changed.
  [[nodiscard]] ec::variant variant() const { return chosen_; }

  /// Returns when the builds and uploads have ended. Their failures are left for the call to meet.
  void wait() const;

 private:
  ec::variant chosen_;
  std::shared_ptr<detail::background_task> task_;
};

}  // namespace ec
