// Getting a device variant or the cores ready, while no call waits for that.
#pragma once

#include <ec/preparation.hpp>

#include "dispatch/ranking.hpp"

namespace ec::detail {

class device_warmup {
 public:
  /// Takes the next step if the last has ended: the drivers start, and then the variant's programs
  /// are built, each in the background. True once both have.
  bool advance(const candidate& step, arguments args);

 private:
  std::shared_ptr<background_task> task_;
  bool is_building_ = false;
};

/// The first lease of cores takes milliseconds, to find what the machine has.
EC_API bool are_cores_found();
/// Has a thread do that, if the process has a second core.
EC_API void find_cores_in_background();

}  // namespace ec::detail
