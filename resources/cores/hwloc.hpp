// hwloc, loaded when the machine's cores are first asked about. A program that only dispatches is
// thus spared it and udev, which would double the time that it takes to start.
#pragma once

#include <hwloc.h>

namespace ec::detail {

// clang-format off
#define EC_HWLOC_FUNCTIONS(X) \
  X(topology_init) X(topology_set_flags) X(topology_set_type_filter) \
  X(topology_load) X(topology_destroy) X(topology_is_thissystem) \
  X(get_type_depth) X(get_obj_by_depth) X(bitmap_isincluded) \
  X(bitmap_next)
// clang-format on

struct hwloc_library {
#define EC_MEMBER(name) decltype(&hwloc_##name) name;
  EC_HWLOC_FUNCTIONS(EC_MEMBER)
#undef EC_MEMBER

  /// The start of the list through `next_cousin`, or null.
  [[nodiscard]] hwloc_obj_t first(hwloc_topology_t of, hwloc_obj_type_t type) const {
    return get_obj_by_depth(of, get_type_depth(of, type), 0);
  }
};

/// Null if it cannot be loaded. The first call needs a `loader_turn`.
const hwloc_library* hwloc();

}  // namespace ec::detail
