// Which cores are taken, process-wide. Guarded by the runtime's lock.
#pragma once

#include "resources/cores/core_set.hpp"
#include "resources/cores/seat.hpp"

namespace ec::detail {

struct core_ledger {
  core_ledger();

  [[nodiscard]] bool is_usable(core_index core, const core_mask& affinity) const {
    return cores[core].in_service && machine().is_in(affinity, core);
  }
  /// Brings `capacity` up to date.
  void recount(const core_mask& affinity);
  void set_in_service(core_index core, bool in_service);

  /// The seat that a lease in this frame may take over, or null.
  static seat* seat_for(frame* from);
  /// How many cores such a lease may have.
  [[nodiscard]] std::size_t room(const seat* own) const;
  [[nodiscard]] std::size_t seats_between_tasks() const;
  void mark(std::span<const core_index> members, seat* own, bool taken);

  std::vector<core_status> cores;
  std::vector<core_index> everyone;
  /// How many may be busy at once, when that was last asked.
  std::size_t capacity = 0;
  std::size_t leased = 0;
  std::size_t seats = 0;
  seat* first_seat = nullptr;
  std::size_t on_loan = 0;
};

}  // namespace ec::detail
