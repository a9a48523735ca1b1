// What a program's loops call.
#include <cxxabi.h>

#include <cerrno>
#include <cfenv>
#include <ec/introspect.hpp>
#include <memory>

#include "base/clock.hpp"
#include "loops/runtime/nest.hpp"
#include "loops/runtime/wakeup_policy.hpp"
#include "resources/devices/warmup.hpp"

namespace ec::detail::loops {
namespace {

/// A loop may be in an allocator or an observer, which the runtime itself calls.
constinit thread_local bool is_inside = false;

/// No variant throws once it has changed anything, so after any error the program's loop can run.
template <class Work>
bool guarded(const Work& work) noexcept {
  if (std::exchange(is_inside, true)) return false;
  const int programs_errno = errno;
  bool result = false;
  try {
    result = work();
  } catch (const std::exception&) {
    result = false;
  }
  errno = programs_errno;
  is_inside = false;
  return result;
}

/// Learning does arithmetic of its own, whose exception flags are not the loop's.
class kept_flags : immovable {
 public:
  kept_flags() = default;
  ~kept_flags() {
    if (const int added = std::fetestexcept(flags) & ~before_) std::feclearexcept(added);
  }

 private:
  static constexpr int flags = FE_ALL_EXCEPT & ~FE_INEXACT;
  int before_ = std::fetestexcept(flags);
};

struct listing {
  std::span<site* const> sites;
  std::vector<bundle_record*> records{};
  std::optional<registration> registered{};

  ~listing() {
    registered.reset();
    for (site* each : sites) each->gate = never;
  }
};

/// Whether the cores can be leased without a wait that would show beside loops of this `work`.
bool are_cores_ready(double work) {
  /// The wait is up to 4 ms, a loop takes more than its estimate, and a second core saves half.
  constexpr double repays_wait = 4e-3;
  constexpr double repays_thread = 100e-6;
  static constinit std::atomic<double> so_far{0};
  if (are_cores_found() || work >= repays_wait) return true;
  const double before = so_far.fetch_add(work, std::memory_order_relaxed);
  if (before < repays_thread && before + work >= repays_thread) find_cores_in_background();
  // The thread may not have started, or may have been lost in a fork.
  return before >= 5 * repays_wait;
}

}  // namespace

/// While it lives, a variant is running.
struct entry {
  explicit entry(const nest_call& given) : call(given), choice(given.of.record) {}

  ~entry() {
    const kept_flags unchanged;
    turn.reset();
  }

  /// As `detail::run`, but the last turn goes on.
  void run() {
    for (;;) {
      selection::turn& now = (kept_flags(), turn.emplace(choice, arguments.data()));
      try {
        return invoker<void(nest_call&)>::of(now.variant)(now.held, call);
      } catch (const declined& why) {
        choice.note_decline(now.variant, why);
      }
    }
  }

  nest_call call;
  const decltype(addresses(call)) arguments = addresses(call);
  selection choice;
  std::optional<selection::turn> turn;
};

void ec_loop_register_4(site* const* sites, std::size_t count, void* library) noexcept {
  guarded([&] {
    auto listed = std::make_unique<listing>(std::span(sites, count));
    std::vector<nest*> around;
    for (site* each : listed->sites) {
      each->state = std::make_unique<nest>(*each).release();
      around.resize(each->state->about.depth);
      if (!around.empty()) around.back()->inner.push_back(each->state);
      around.push_back(each->state);
      listed->records.push_back(&each->state->record);
    }
    listed->registered.emplace(listed->records);
    for (site* each : listed->sites) each->gate = 0;
    const auto end = [](void* ended) { delete static_cast<listing*>(ended); };
    return __cxxabiv1::__cxa_atexit(end, listed.release(), library) == 0;
  });
}

void ec_loop_publish_4(site* of, std::uint64_t open, const route_set* routes) noexcept {
  of->state->unsettle(open == 0 && routes == nullptr);
}

bool ec_loop_decide_4(site* of, std::uint64_t frequency) noexcept {
  if (of->state == nullptr) return false;
  return of->state->shortcut(frequency) != nullptr || guarded([&] {
           nest& own = *of->state;
           own.settle();
           if (frequency >= own.threshold(offload_kind::opencl) &&
               !own.is_prepared.exchange(true)) {
             nest_call expected{own, frequency};
             static_cast<void>(
                 bundle<void(nest_call&)>(*own.record.state.load()).prepare(expected));
           }
           return frequency >= of->gate.load(std::memory_order_relaxed);
         });
}

bool ec_loop_run_4(site* of, std::uint64_t frequency, const std::int64_t* numbers,
                   const std::uint64_t* inputs, std::uint64_t* outputs, entry** pending) noexcept {
  *pending = nullptr;
  nest_call call{*of->state, frequency, numbers, inputs, outputs};
  if (clone* const body = call.of.shortcut(frequency)) {
    if (!call.suits_vectors()) return false;
    body(inputs, call.whole_ranges().data(), outputs);
    return true;
  }
  return guarded([&] {
    // A setting may have changed since the decision.
    call.of.settle();
    const bool may_wake = frequency >= call.of.threshold(offload_kind::threads) &&
                          !call.of.is_forced(offload_kind::threads);
    if (may_wake) {
      const kept_flags unchanged;
      call.is_worth_wakeup = are_cores_ready(call.of.seconds_for(frequency)) &&
                             wakeups.begin(now(), call.of.work_for(frequency));
    }
    auto made = std::make_unique<entry>(call);
    made->run();
    const bool is_done = made->call.is_done;
    if (!is_done) *pending = made.release();
    if (is_done && may_wake) wakeups.end(now());
    return is_done;
  });
}

void ec_loop_end_4(entry* pending) noexcept {
  guarded([&] {
    delete pending;
    wakeups.end(now());
    return true;
  });
}

}  // namespace ec::detail::loops
