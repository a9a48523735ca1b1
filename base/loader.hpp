// Living with the dynamic loader, whose one lock is held while static initialisers run, and whose
// state a fork can catch half changed.
#pragma once

#include <ec/detail/api.hpp>

#include "base/cancellation.hpp"

namespace ec::detail {

/// Whether this thread is in a static initialiser that `dlopen` is running, or the like.
EC_API bool is_called_by_loader();

/// False in a child whose `fork` caught another thread in the middle of `dlopen` or `dlclose`. Also
/// in a static program, which a library's own C library crashes unless the two are of one version.
EC_API bool can_load_libraries();

/// Has `dlclose` leave the library with this address, since calls may be in its code at any time.
void keep_loaded(const void* address);

/// For the runtime's own first use of the loader, and of hwloc, which has a lock of its own while
/// it loads its plugins. Threads take turns, and `fork` waits for the one whose turn it is.
class loader_turn : immovable {
 public:
  loader_turn();
  ~loader_turn();

  /// False only if whoever has the turn may be waiting for this thread.
  explicit operator bool() const { return has_it_; }

 private:
  uncancellable meanwhile_;
  bool has_it_;
};

}  // namespace ec::detail
