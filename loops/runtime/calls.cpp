// What a program's loops call.
#include <cxxabi.h>

#include <cerrno>
#include <ec/introspect.hpp>
#include <memory>

#include "base/clock.hpp"
#include "loops/runtime/nest.hpp"
#include "loops/runtime/wakeup_policy.hpp"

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

struct listing {
  std::span<site* const> sites;
  std::vector<bundle_record*> records{};
  std::optional<registration> registered{};

  ~listing() {
    registered.reset();
    for (site* each : sites) each->gate = never;
  }
};

}  // namespace

void ec_loop_register_3(site* const* sites, std::size_t count, void* library) noexcept {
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

void ec_loop_publish_3(site* of, std::uint64_t open) noexcept { of->state->unsettle(open); }

bool ec_loop_decide_3(site* of, std::uint64_t frequency) noexcept {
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

bool ec_loop_run_3(site* of, std::uint64_t frequency, const std::int64_t* numbers,
                   const std::uint64_t* inputs, std::uint64_t* outputs) noexcept {
  nest_call call{*of->state, frequency, numbers, inputs, outputs};
  if (clone* const body = call.of.shortcut(frequency)) {
    if (!call.suits_vectors()) return false;
    body(inputs, call.whole_ranges().data(), outputs);
    return true;
  }
  guarded([&] {
    // A setting may have changed since the decision.
    call.of.settle();
    const bool may_wake = frequency >= call.of.threshold(offload_kind::threads) &&
                          !call.of.is_forced(offload_kind::threads);
    if (may_wake) call.is_worth_wakeup = wakeups.begin(now(), call.of.work_for(frequency));
    selection choice(call.of.record);
    run<void, nest_call&>(choice, call);
    if (may_wake && call.is_done) wakeups.end(now());
    return true;
  });
  return call.is_done;
}

}  // namespace ec::detail::loops
