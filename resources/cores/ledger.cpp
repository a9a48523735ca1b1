#include "resources/cores/ledger.hpp"

#include <algorithm>
#include <numeric>

#include "base/lazy.hpp"
#include "base/runtime_lock.hpp"
#include "dispatch/environment.hpp"

namespace ec::detail {
namespace {

bool is_hidden(core_index core) {
  return environment().hides_resource("core:" + std::to_string(machine().cores()[core].os_id));
}

const fork_handlers freeing([] {
  if (core_ledger* ledger = lazy_instance<core_ledger>) {
    for (core_status& core : ledger->cores) core.leased = false;
    ledger->leased = ledger->seats = ledger->on_loan = 0;
    ledger->first_seat = nullptr;
  }
});

}  // namespace

core_ledger::core_ledger() : everyone(machine().cores().size()) {
  std::iota(everyone.begin(), everyone.end(), core_index{0});
  for (const core_index core : everyone)
    cores.push_back({.leased = false, .in_service = !is_hidden(core)});
}

void core_ledger::recount(const core_mask& affinity) {
  const auto usable =
      std::ranges::count_if(everyone, [&](core_index core) { return is_usable(core, affinity); });
  capacity = std::min(static_cast<std::size_t>(usable), machine().quota().value_or(all));
}

void core_ledger::set_in_service(core_index core, bool in_service) {
  cores[core].in_service = in_service && !is_hidden(core);
  recount(process_affinity());
  announce_release();
}

seat* core_ledger::seat_for(frame* from) {
  const task_frame* task = task_around(from);
  seat* const own = task != nullptr ? task->sits_on : nullptr;
  return own != nullptr && own->is_taken_ && !own->is_in_lease_ && own->forks_ == forks_so_far()
             ? own
             : nullptr;
}

std::size_t core_ledger::room(const seat* own) const {
  if (seats == 0) return machine().quota().value_or(all) - leased;
  const std::size_t free = capacity - std::min(capacity, leased + seats);
  return free + (own != nullptr ? 1 : 0);
}

std::size_t core_ledger::seats_between_tasks() const {
  std::size_t count = 0;
  for (const seat* each = first_seat; each != nullptr; each = each->next_)
    count += each->has_task.load(std::memory_order_relaxed) ? 0U : 1U;
  return count;
}

void core_ledger::mark(std::span<const core_index> members, seat* own, bool taken) {
  for (const core_index core : members) cores[core].leased = taken;
  leased = taken ? leased + members.size() : leased - members.size();
  if (own == nullptr) return;
  own->is_in_lease_ = taken;
  taken ? --seats : ++seats;
}

bool seat::take(std::size_t extra) {
  auto& ledger = lazy<core_ledger>();
  const std::scoped_lock lock(runtime_mutex());
  const std::size_t most = std::max<std::size_t>(ledger.capacity, 1) + ledger.on_loan + extra;
  if (ledger.leased + ledger.seats >= most) return false;
  ++ledger.seats;
  next_ = std::exchange(ledger.first_seat, this);
  forks_ = forks_so_far();
  return is_taken_ = true;
}

void seat::leave() {
  if (!is_taken_) return;
  const std::scoped_lock lock(runtime_mutex());
  if (is_in_lease_) return;
  is_taken_ = false;
  if (auto& ledger = lazy<core_ledger>(); forks_ == forks_so_far()) {
    --ledger.seats;
    seat** link = &ledger.first_seat;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
  }
  announce_release();
}

cores_on_loan::cores_on_loan() {
  const core_set* scope = cores_in_scope(current_frame);
  if (scope == nullptr || !scope->held) return;
  const std::scoped_lock lock(runtime_mutex());
  lazy<core_ledger>().on_loan += count_ = scope->members.size();
  announce_release();
}

cores_on_loan::~cores_on_loan() {
  if (count_ == 0) return;
  const std::scoped_lock lock(runtime_mutex());
  lazy<core_ledger>().on_loan -= count_;
}

}  // namespace ec::detail
