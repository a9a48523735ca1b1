// A quantity of the program's own, that plans minimise in place of time.
#pragma once

#include <ec/detail/api.hpp>
#include <string>

namespace ec::detail::planning {

struct meter {
  std::string unit;
  double (*read)();
};

/// Null unless `ec::use_meter` has been called.
EC_API const meter* the_meter();

}  // namespace ec::detail::planning
