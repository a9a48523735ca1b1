#pragma once

#include <ec/option.hpp>

namespace ec {
class device;
}

namespace ec::detail {

/// What a variant's resource clauses ask for.
struct need_listing {
  std::vector<resource_need> needs;
  /// Those that would meet its first device clause.
  std::vector<device*> devices;
};

}  // namespace ec::detail
