#pragma once

#include <ec/device.hpp>
#include <new>

namespace ec::detail {

/// Runs calls of XRT, which reports by throwing, and turns what it throws into a device's failure.
template <class Calls>
auto guarded(device& target, fault step, std::string_view what, const Calls& calls) {
  try {
    return calls();
  } catch (const error&) {
    throw;
  } catch (const std::bad_alloc&) {
    target.fail(fault::memory, std::string(what) + ": out of memory");
  } catch (const std::exception& failure) {
    target.fail(step, std::string(what) + ": " + failure.what());
  }
}

}  // namespace ec::detail
