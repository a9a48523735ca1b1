// Getting a device variant ready to run, while no call waits for it.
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

}  // namespace ec::detail
