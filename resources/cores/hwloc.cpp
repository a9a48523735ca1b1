#include "resources/cores/hwloc.hpp"

#include <dlfcn.h>

#include <ec/detail/once.hpp>
#include <optional>

#include "base/loader.hpp"

namespace ec::detail {
namespace {

std::optional<hwloc_library> load() {
  static_assert(HWLOC_API_VERSION >> 16 == 2, "every hwloc 2 has this name");
  void* const file = can_load_libraries() ? dlopen("libhwloc.so.15", RTLD_LAZY) : nullptr;
  if (file == nullptr) return std::nullopt;
  hwloc_library found{};
#define EC_FIND(name)                                                               \
  found.name = reinterpret_cast<decltype(found.name)>(dlsym(file, "hwloc_" #name)); \
  if (found.name == nullptr) return std::nullopt;
  EC_HWLOC_FUNCTIONS(EC_FIND)
#undef EC_FIND
  return found;
}

}  // namespace

const hwloc_library* hwloc() {
  const auto& loaded = once([] { return load(); });
  return loaded ? &*loaded : nullptr;
}

}  // namespace ec::detail
