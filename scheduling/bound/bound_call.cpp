// Reserving for a bound call, running it, and waiting for it.
#include <algorithm>
#include <ec/introspect.hpp>
#include <ec/resource_watch.hpp>
#include <stdexcept>
#include <utility>

#include "base/cancellation.hpp"
#include "base/wait.hpp"
#include "dispatch/judge.hpp"
#include "dispatch/watch.hpp"
#include "resources/devices/state.hpp"
#include "scheduling/bound/options.hpp"

namespace ec {

/// A lease that is no thread's current frame, until a call runs inside it.
struct detail::reserved : detail::immovable {
  reserved() {
    held.emplace().is_reservation = true;
    current_frame = held->parent;
  }
  ~reserved() {
    frame* const this_threads = current_frame;
    held.reset();
    current_frame = this_threads;
  }

  std::optional<lease> held;
  /// The device of its first device clause.
  lease_bounds bounds;
};

namespace {

using namespace detail;

// `call_state::status`, beside `sleeper_bit`.
constexpr std::uint32_t running_bit = 1;
constexpr std::uint32_t ended_bit = 2;

[[noreturn]] void too_late(const call_state& call) {
  throw std::logic_error("this call of " + call.bundle.name + " is running or has ended");
}

/// A variant may have consumed the arguments of one that is not.
call_state& waiting(call_state& call) {
  if ((call.status.load(std::memory_order_acquire) & ~sleeper_bit) != 0) too_late(call);
  return call;
}

void start(call_state& call) {
  if ((call.status.fetch_or(running_bit, std::memory_order_acquire) & running_bit) != 0)
    too_late(call);
}

void end(call_state& call) {
  if ((call.status.fetch_or(ended_bit, std::memory_order_release) & sleeper_bit) != 0)
    futex_wake(&call.status);
}

/// In `catch (...)`.
void end_with_exception(call_state& call) {
  keep_exception([&](std::exception_ptr caught) {
    call.failure = std::move(caught);
    end(call);
  });
}

/// False if the variant declined.
bool run_next(call_state& call, selection& choice, bool& has_started) {
  selection::turn now(choice, call.args);
  const variant_record& variant = now.variant;
  has_started = true;
  try {
    call.invoke(variant, now.held);
    return true;
  } catch (const declined& why) {
    if (!variant.may_decline) throw;
    choice.note_decline(variant, why);
    call.declines.push_back({&variant, why.what()});
    return false;
  }
}

lease_bounds bounds_for(const device& target) {
  return {.device = target.name(), .model = target.description().model};
}

/// Empty bounds if there is no such device.
lease_bounds bounds_for(std::string_view name) {
  for (kind_state* kind : all_kinds()) {
    if (!kind->probed) continue;
    const auto found = std::ranges::find(kind->devices, name, &device::name);
    if (found != kind->devices.end()) return bounds_for(**found);
  }
  return {};
}

std::optional<double> value_of(call_state& call, measure_record planning_record::* which) {
  const planning_record* planning = waiting(call).bundle.record->planning;
  if (planning == nullptr || (planning->*which).value == nullptr) return std::nullopt;
  return (planning->*which).value(call.args);
}

}  // namespace

reservation::reservation(ec::variant of, std::unique_ptr<reserved> held)
    : variant_(of), held_(std::move(held)) {}
reservation::reservation(reservation&&) noexcept = default;
reservation& reservation::operator=(reservation&&) noexcept = default;
reservation::~reservation() = default;

any_bundle bound_call::bundle() const { return any_bundle(state_->bundle); }
std::optional<double> bound_call::metric() const {
  return value_of(*state_, &planning_record::metric);
}
std::optional<double> bound_call::key() const { return value_of(*state_, &planning_record::key); }

void bound_call::options(std::vector<option>& into) const { list_options(waiting(*state_), into); }

std::vector<option> bound_call::options() const {
  std::vector<option> all;
  options(all);
  return all;
}

std::vector<variant> bound_call::applicable() const {
  std::vector<variant> found = bundle().applicable_to(waiting(*state_).args);
  std::erase_if(found, [&](const variant& each) { return has_declined(*state_, each.state()); });
  return found;
}

explanation bound_call::explain() const {
  explanation account = bundle().explain_for(waiting(*state_).args);
  bool chosen = false;
  for (verdict& said : account.verdicts) {
    const auto past =
        std::ranges::find(state_->declines, said.variant.state().record, &decline::variant);
    if (past != state_->declines.end()) {
      said.outcome = outcome::declined;
      said.note = past->why;
    } else if (said.outcome == outcome::selected || said.outcome == outcome::applicable) {
      said.outcome = std::exchange(chosen, true) ? outcome::applicable : outcome::selected;
    }
  }
  return account;
}

std::optional<std::chrono::duration<double>> bound_call::estimate(const variant& which) const {
  return bundle().estimate_for(which, waiting(*state_).args);
}

std::optional<reservation> bound_call::reserve(const variant& wanted) const {
  return reserve(option{wanted});
}

std::optional<reservation> bound_call::reserve(const option& wanted) const {
  const variant_state& variant = bundle().own(wanted.variant);
  if (has_declined(waiting(*state_), variant)) return std::nullopt;
  const ranking& ranked = current_ranking(state_->bundle);
  if (!leases_anything(variant)) {
    lease none;
    const candidate& tried = *std::ranges::find(ranked.usual, &variant, &candidate::variant);
    if (judge(tried, state_->args, none).result != outcome::applicable) return std::nullopt;
    return reservation(wanted.variant, nullptr);
  }

  const lease_bounds on_device = wanted.device.empty() ? lease_bounds{} : bounds_for(wanted.device);
  if (on_device.device != wanted.device) return std::nullopt;
  std::optional<quiet_attempt> quietly(std::in_place);
  auto made = std::make_unique<reserved>();
  for (const candidate& tried : call_order(ranked, state_->args, false)) {
    if (tried.variant != &variant ||
        judge(tried, state_->args, *made->held, wanted.device.empty() ? nullptr : &on_device)
                .result != outcome::applicable) {
      continue;
    }
    made->held->bounds = nullptr;
    // The list is in reverse order.
    for (const device_use* use = made->held->devices; use != nullptr; use = use->next_device) {
      made->bounds = bounds_for(*use->target);
    }
    return reservation(wanted.variant, std::move(made));
  }
  if (std::string why = why_hopeless(*state_, variant); !why.empty()) {
    state_->declines.push_back({variant.record, std::move(why)});
    quietly.reset();
    resource_watch::wake_all();  // The call's options have changed.
  }
  return std::nullopt;
}

bool bound_call::run(reservation reserved) const {
  call_state& call = *state_;
  const variant_record* only = bundle().own(reserved.variant_).record;
  start(call);
  bool has_started = false;
  bool has_ended = true;
  try {
    // The variant leases again, and finds everything in the frame around it.
    std::optional<frame_guard> inside;
    if (reserved.held_ != nullptr) inside.emplace(*reserved.held_->held);
    selection choice(*call.bundle.record, only);
    choice.resume({}, reserved.held_ != nullptr ? &reserved.held_->bounds : nullptr);
    has_ended = run_next(call, choice, has_started);
  } catch (const no_variant&) {
    has_ended = has_started;
    if (has_started) call.failure = std::current_exception();
    if (!has_started) call.declines.push_back({only, "it could not run after all"});
  } catch (...) {
    reserved.held_.reset();
    end_with_exception(call);
    return true;
  }
  reserved.held_.reset();
  has_ended ? end(call) : void(call.status.fetch_and(~running_bit, std::memory_order_release));
  return has_ended;
}

void bound_call::run() const {
  call_state& call = *state_;
  start(call);
  try {
    selection choice(*call.bundle.record);
    choice.resume(call.declines, nullptr);
    for (bool has_started = false; !run_next(call, choice, has_started);) continue;
  } catch (...) {
    return end_with_exception(call);
  }
  end(call);
}

void bound_call::fail(std::exception_ptr why) const {
  if (why == nullptr) throw std::invalid_argument("bound_call::fail needs an exception");
  start(*state_);
  state_->failure = std::move(why);
  end(*state_);
}

bool bound_call::done() const {
  return (state_->status.load(std::memory_order_acquire) & ended_bit) != 0;
}

void bound_call::wait() const {
  await(state_->status, [](std::uint32_t status) { return (status & ended_bit) != 0; });
}

std::exception_ptr bound_call::exception() const {
  wait();
  return state_->failure;
}

}  // namespace ec
