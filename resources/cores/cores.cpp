#include <algorithm>
#include <map>
#include <memory>
#include <thread>

#include "base/clock.hpp"
#include "base/lazy.hpp"
#include "base/openmp.hpp"
#include "base/runtime_lock.hpp"
#include "dispatch/environment.hpp"
#include "resources/cores/ledger.hpp"
#include "resources/listing.hpp"

namespace ec::detail {
namespace {

struct core_holding : holding {
  std::vector<core_index> members;
  core_set set;
  /// Set if the cores came from the ledger. After another fork there is nothing to give back.
  std::optional<unsigned> forks;
  /// The worker's own, which it has taken over.
  seat* sat_on = nullptr;
  std::unique_ptr<pinned_scope> pinning;
  std::optional<sigset_t> callers_signals;
};

/// A thread keeps a few, with the room that they have, so that a lease allocates nothing.
using spare_holdings = std::array<std::unique_ptr<core_holding>, 4>;

struct put_aside {
  void operator()(core_holding* ended) const noexcept {
    std::unique_ptr<core_holding> owned(ended);
    owned->pinning.reset();
    owned->members.clear();
    owned->forks.reset();
    owned->callers_signals.reset();
    spare_holdings& spares = per_thread<spare_holdings>();
    if (auto* const room = std::ranges::find(spares, nullptr, &spare_holdings::value_type::get);
        room != spares.end())
      *room = std::move(owned);
  }
};
using borrowed_holding = std::unique_ptr<core_holding, put_aside>;

borrowed_holding borrow_holding() {
  for (auto& spare : per_thread<spare_holdings>()) {
    if (spare) return borrowed_holding(spare.release());
  }
  return borrowed_holding(new core_holding);
}

void release_cores(holding& erased) noexcept {
  const borrowed_holding held(static_cast<core_holding*>(&erased));
  if (held->forks != forks_so_far()) return;
  const std::scoped_lock lock(runtime_mutex());
  lazy<core_ledger>().mark(held->members, held->sat_on, false);
  announce_release();
}

/// Keeps the cores of one domain: the tightest fit for `max`, or else the roomiest.
void keep_best_domain(std::vector<core_index>& free, domain shared, std::size_t max) {
  const auto& cores = machine().cores();
  std::map<int, std::size_t> sizes;
  for (const core_index core : free) {
    if (cores[core].in(shared) >= 0) ++sizes[cores[core].in(shared)];
  }
  const auto best = std::ranges::min_element(sizes, {}, [&](const auto& domain_size) {
    return std::pair(max - std::min(max, domain_size.second), domain_size.second);
  });
  std::erase_if(free, [&](core_index core) {
    return best == sizes.end() || cores[core].in(shared) != best->first;
  });
}

/// Narrows `free` to the cores that a request takes; too few is the caller's to notice.
void choose(std::vector<core_index>& free, const core_request& wanted, std::size_t max) {
  const auto& cores = machine().cores();
  if (!wanted.among.empty()) {
    std::erase_if(free, [&](core_index core) {
      return std::ranges::find(wanted.among, cores[core].os_id) == wanted.among.end();
    });
  }
  if (wanted.shared != domain::machine) keep_best_domain(free, wanted.shared, max);
  if (free.size() <= max) return;
  // Separate physical cores go first, their second hardware threads after.
  std::ranges::sort(free, {},
                    [&](core_index core) { return std::pair(cores[core].sibling, core); });
  free.resize(max);
  std::ranges::sort(free);
}

std::string shortage(std::size_t found, const core_request& wanted, const core_set* scope) {
  if (wanted.max < wanted.min) return "its maximum is below its minimum";
  std::string text = std::to_string(found) + (found == 1 ? " core" : " cores");
  if (!wanted.among.empty()) text += " near the device";
  if (wanted.shared != domain::machine) text += " in one such domain";
  if (scope != nullptr) {
    return text + (scope->held ? " in the enclosing lease" : " free within this scope's limit");
  }
  if (lazy<openmp>().is_in_team()) return text + ", since the caller is in an OpenMP team";
  const std::size_t total = static_cast<std::size_t>(
      std::ranges::count_if(lazy<core_ledger>().everyone,
                            [](core_index core) { return status_of_core(core).has_value(); }));
  const std::size_t quota = machine().quota().value_or(total);
  return text + " free of " + std::to_string(std::min(total, quota)) +
         (quota < total ? ", the cgroup's quota" : "");
}

/// Whoever has just waited for the last task may want every core, before the workers have left
/// theirs.
template <class Lock>
void let_idle_workers_leave(const core_ledger& ledger, std::size_t wanted, Lock& lock) {
  constexpr double patience = 0.1;
  for (const double start = now(); ledger.room(nullptr) < wanted &&
                                   ledger.room(nullptr) + ledger.seats_between_tasks() >= wanted &&
                                   now() - start < patience;) {
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
}

}  // namespace

const core_set* cores_in_scope(const frame* from) {
  while (from != nullptr && from->cores == nullptr) from = from->parent;
  return from != nullptr ? from->cores : nullptr;
}

bool lease_cores(const core_request& wanted, lease& into) {
  if (environment().hides_resource("cores")) {
    return into.refuse([] { return "hidden by EC_DISABLE"; });
  }
  if (into.cores != nullptr)
    return into.refuse([] { return "a variant can lease cores only once"; });
  const core_set* scope = cores_in_scope(into.parent);
  const bool nested = scope != nullptr && scope->held;
  if (nested && into.is_reservation) {
    return into.refuse([] { return "the cores of an enclosing lease cannot be reserved"; });
  }
  const std::size_t min = std::max<std::size_t>(wanted.min, 1);
  // The leaves of a parallel recursion all end here, so this answer comes without any cost.
  if (nested && scope->members.size() < min) {
    return into.refuse([&] { return shortage(scope->members.size(), wanted, scope); });
  }

  std::size_t max = std::min(wanted.max, scope != nullptr ? scope->most : all);
  if (max < min) return into.refuse([&] { return shortage(max, wanted, scope); });

  borrowed_holding held = borrow_holding();
  if (nested) {
    held->members.assign(scope->members.begin(), scope->members.end());
    choose(held->members, wanted, max);
  } else {
    auto& ledger = lazy<core_ledger>();
    const std::span<const core_index> allowed = scope != nullptr ? scope->members : ledger.everyone;
    held->members.reserve(allowed.size());
    // The team has the other cores.
    if (lazy<openmp>().is_in_team()) max = std::min<std::size_t>(max, 1);
    std::unique_lock lock(runtime_mutex());
    if (ledger.seats != 0 && task_around(into.parent) == nullptr)
      let_idle_workers_leave(ledger, min, lock);
    const core_mask& affinity = process_affinity();
    std::ranges::copy_if(allowed, std::back_inserter(held->members), [&](core_index core) {
      return !ledger.cores[core].leased && ledger.is_usable(core, affinity);
    });
    if (ledger.seats != 0) ledger.recount(affinity);
    held->sat_on = core_ledger::seat_for(into.parent);
    max = std::min(max, ledger.room(held->sat_on));
    choose(held->members, wanted, max);
    if (held->members.size() >= min && !into.is_dry) {
      ledger.mark(held->members, held->sat_on, true);
      held->forks = forks_so_far();
    }
  }
  if (held->members.size() < min) {
    return into.refuse([&] { return shortage(held->members.size(), wanted, scope); });
  }

  // Pinning is for those who care where they run. Otherwise the kernel knows better, since it
  // also sees other processes.
  const bool bound = wanted.shared != domain::machine || !wanted.among.empty() ||
                     (scope != nullptr && scope->bound);
  held->set = {.members = held->members, .bound = bound, .callers_signals = &held->callers_signals};
  held->release = release_cores;
  core_holding& kept = *held.release();
  into.hold(kept);
  into.cores = &kept.set;
  if (bound && !into.is_reservation && !into.is_dry)
    kept.pinning = std::make_unique<pinned_scope>(machine().pin_for(kept.members.front()));
  return true;
}

std::optional<core_status> status_of_core(core_index core) {
  const core_ledger& ledger = lazy<core_ledger>();
  const std::scoped_lock lock(runtime_mutex());
  if (!machine().is_in(process_affinity(), core)) return std::nullopt;
  return ledger.cores[core];
}

void set_core_in_service(core_index core, bool in_service) {
  auto& ledger = lazy<core_ledger>();
  const std::scoped_lock lock(runtime_mutex());
  ledger.set_in_service(core, in_service);
}

bool describe(const cores_need& wanted, need_listing& into) {
  auto& ledger = lazy<core_ledger>();
  const std::scoped_lock lock(runtime_mutex());
  ledger.recount(process_affinity());
  const std::size_t least = std::max<std::size_t>(wanted.min, 1);
  const std::size_t most = std::min(wanted.max, ledger.capacity);
  const std::size_t taken =
      ledger.leased + ledger.seats - (core_ledger::seat_for(current_frame) != nullptr ? 1 : 0);
  into.needs.push_back({resource_kind::cores, "cores", least, most, ledger.capacity, taken});
  return least <= most && !environment().hides_resource("cores");
}

bool acquire(const cores_need& wanted, lease& into) {
  core_request request{wanted.min, wanted.max, wanted.shared};
  if (into.bounds != nullptr) {
    request.min = std::max(wanted.min, into.bounds->min_cores);
    request.max = std::min(wanted.max, std::max(into.bounds->max_cores, request.min));
  }
  return lease_cores(request, into);
}

}  // namespace ec::detail
