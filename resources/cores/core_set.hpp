// Leasing cores.
#pragma once

#include <csignal>
#include <ec/detail/lease.hpp>
#include <span>

#include "resources/cores/topology.hpp"

namespace ec::detail {

/// The cores of a frame. Only the thread that stands for the first of them leases from the set,
/// and it does nothing else meanwhile, so nested leases need no accounting.
struct core_set {
  /// Ascending.
  std::span<const core_index> members;
  /// The most that one lease may take.
  std::size_t most = all;
  /// Whether they are leased already. If not, they are what a limit allows.
  bool held = true;
  /// Whether each thread is pinned to its core.
  bool bound = false;
  /// The signals that the caller blocks, once a worker has needed to know. Null if none is leased.
  std::optional<sigset_t>* callers_signals = nullptr;
};

/// The set that a call from `from` chooses among, or null for the whole machine.
EC_API const core_set* cores_in_scope(const frame* from);

struct core_request {
  std::size_t min;
  std::size_t max;
  domain shared = domain::machine;
  /// If not empty, only cores with these operating-system numbers will do.
  std::span<const int> among = {};
};

bool lease_cores(const core_request& wanted, lease& into);

struct core_status {
  bool leased;
  bool in_service;
};

/// Nothing if it is outside the process's affinity.
std::optional<core_status> status_of_core(core_index core);
void set_core_in_service(core_index core, bool in_service);

}  // namespace ec::detail
