#include "resources/cores/topology.hpp"

#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>

#include "base/cancellation.hpp"
#include "base/lazy.hpp"
#include "base/loader.hpp"
#include "base/openmp.hpp"
#include "base/runtime_lock.hpp"
#include "resources/cores/cgroup.hpp"
#include "resources/cores/hwloc.hpp"

namespace ec::detail {
namespace {

/// We need none of hwloc's plugins. They take milliseconds to load, and would crash the loader if
/// a fork has caught another thread in `dlopen`. Only the environment can say so, and only a lone
/// thread may change that. While the topology is kept, the program's own have none either.
int init_hwloc(hwloc_topology_t* into, bool is_kept) {
  constexpr const char* plugins = "HWLOC_PLUGINS_PATH";
  struct stat threads{};
  const bool hides = (!is_kept || forks_so_far() != 0) && std::getenv(plugins) == nullptr &&
                     stat("/proc/self/task", &threads) == 0 && threads.st_nlink == 3;
  if (hides) setenv(plugins, "", 1);
  const int status = hwloc()->topology_init(into);
  if (hides) unsetenv(plugins);
  return status;
}

void unload(hwloc_topology_t loaded) {
  if (const loader_turn turn; turn && loaded != nullptr) hwloc()->topology_destroy(loaded);
}

/// Null on failure. Finding PCI devices takes several times as long, so it is done apart.
hwloc_topology_t load(bool with_pci) {
  const loader_turn turn;
  hwloc_topology_t loaded = nullptr;
  if (!turn || hwloc() == nullptr || init_hwloc(&loaded, with_pci) != 0) return nullptr;
  hwloc()->topology_set_flags(loaded, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
  if (with_pci)
    hwloc()->topology_set_type_filter(loaded, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_ALL);
  if (hwloc()->topology_load(loaded) == 0) return loaded;
  hwloc()->topology_destroy(loaded);
  return nullptr;
}

hwloc_obj_t ancestor(hwloc_obj_t of, hwloc_obj_type_t type) {
  while (of != nullptr && of->type != type) of = of->parent;
  return of;
}

hwloc_obj_t enclosing(hwloc_topology_t loaded, hwloc_obj_t core, domain kind) {
  switch (kind) {
    case domain::machine: return ancestor(core, HWLOC_OBJ_MACHINE);
    case domain::package: return ancestor(core, HWLOC_OBJ_PACKAGE);
    case domain::l3_cache: return ancestor(core, HWLOC_OBJ_L3CACHE);
    case domain::l2_cache: return ancestor(core, HWLOC_OBJ_L2CACHE);
    case domain::numa_node: break;
  }
  // Memory hangs beside the tree of cores, not in it.
  hwloc_obj_t node = hwloc()->first(loaded, HWLOC_OBJ_NUMANODE);
  while (node != nullptr && hwloc()->bitmap_isincluded(core->cpuset, node->cpuset) == 0)
    node = node->next_cousin;
  return node;
}

bool is_at(const hwloc_obj& device, const std::string& address) {
  const auto& own = device.attr->pcidev;
  std::array<unsigned, 4> at{};
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): too large a number is no match.
  const int parts = std::sscanf(address.c_str(), "%x:%x:%x.%x", at.data(), &at[1], &at[2], &at[3]);
  return parts == 4 && at == std::array<unsigned, 4>{own.domain, own.bus, own.dev, own.func};
}

core_info describe(hwloc_topology_t loaded, hwloc_obj_t core) {
  core_info info{static_cast<int>(core->os_index),
                 core->parent->type == HWLOC_OBJ_CORE ? core->sibling_rank : 0,
                 {}};
  for (std::size_t kind = 0; kind < info.domains.size(); ++kind) {
    const hwloc_obj* shared = enclosing(loaded, core, static_cast<domain>(kind));
    info.domains[kind] = shared != nullptr ? static_cast<int>(shared->logical_index) : -1;
    if (shared == nullptr || shared->type == HWLOC_OBJ_MACHINE || shared->type == HWLOC_OBJ_PACKAGE)
      continue;
    info.bytes[kind] = shared->type == HWLOC_OBJ_NUMANODE ? shared->attr->numanode.local_memory
                                                          : shared->attr->cache.size;
  }
  return info;
}

struct loaded_topology : immovable {
  explicit loaded_topology(bool with_pci) : loaded(load(with_pci)) {}
  ~loaded_topology() { unload(loaded); }

  hwloc_topology_t loaded;
};

struct pci_topology : loaded_topology {
  pci_topology() : loaded_topology(true) {}
};

}  // namespace

topology::topology() {
  const loaded_topology held(false);
  hwloc_topology_t loaded = held.loaded;
  const uncancellable while_reading;
  lazy<openmp>();
  is_substituted_ = loaded != nullptr && hwloc()->topology_is_thissystem(loaded) == 0;
  if (!is_substituted_) quota_ = cgroup_core_quota();
  for (hwloc_obj_t core = loaded != nullptr ? hwloc()->first(loaded, HWLOC_OBJ_PU) : nullptr;
       core != nullptr; core = core->next_cousin)
    cores_.push_back(describe(loaded, core));
  if (!cores_.empty()) return;
  // Without hwloc, nothing is known of what they share.
  const std::scoped_lock lock(runtime_mutex());
  const core_mask& allowed = process_affinity();
  for (std::size_t id = 0; id < allowed.size(); ++id) {
    if (allowed[id]) cores_.push_back({static_cast<int>(id), 0, {0, -1, -1, -1, -1}});
  }
}

const topology& machine() { return lazy<topology>(); }

std::vector<int> cores_near_pci(const std::string& address) {
  hwloc_topology_t loaded = lazy<pci_topology>().loaded;
  hwloc_obj_t at = loaded != nullptr ? hwloc()->first(loaded, HWLOC_OBJ_PCI_DEVICE) : nullptr;
  while (at != nullptr && !is_at(*at, address)) at = at->next_cousin;
  while (at != nullptr && at->cpuset == nullptr) at = at->parent;
  std::vector<int> ids;
  for (int id = -1; at != nullptr && (id = hwloc()->bitmap_next(at->cpuset, id)) >= 0;)
    ids.push_back(id);
  return ids;
}

}  // namespace ec::detail
