#include "planning/runtime/meter.hpp"

#include <ec/plan.hpp>

#include "base/lazy.hpp"
#include "base/text.hpp"
#include "dispatch/registry.hpp"

namespace ec::detail::planning {

const meter* the_meter() { return lazy_instance<meter>; }

}  // namespace ec::detail::planning

void ec::use_meter(std::string_view unit, double (*read)()) {
  using namespace detail;
  if (trim(unit).empty() || read == nullptr)
    throw std::invalid_argument("ec::use_meter: give a unit, and a function that reads the meter");
  const std::scoped_lock lock(runtime_mutex());
  if (planning::the_meter() != nullptr)
    throw std::logic_error("ec::use_meter: there is a meter already");
  lazy_instance<planning::meter> = new planning::meter{printable(unit), read};
  invalidate_rankings();
}
