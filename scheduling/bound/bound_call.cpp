// The public face of a bound call.
#include <algorithm>
#include <ec/introspect.hpp>
#include <stdexcept>
#include <utility>

#include "dispatch/registry.hpp"
#include "scheduling/bound/lending.hpp"
#include "scheduling/bound/options.hpp"
#include "scheduling/bound/running.hpp"

namespace ec {
namespace {

using namespace detail;

[[noreturn]] void too_late(const call_state& call) {
  throw std::logic_error("this call of " + call.bundle.name + " is running or has ended");
}

/// A variant may have consumed the arguments of one that is not.
call_state& waiting(call_state& call) {
  if ((call.status.load(std::memory_order_acquire) & started_bit) != 0) too_late(call);
  settle_for_clauses(call);
  return call;
}

call_state& start(call_state& call) {
  call_hold held(call);
  if (!held) too_late(call);
  held.start();
  return call;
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
  (void)bundle().own(wanted.variant);
  auto held = detail::reserve(waiting(*state_), wanted);
  if (!held) return std::nullopt;
  return reservation(wanted.variant, *std::move(held));
}

bool bound_call::run(reservation reserved) const {
  const variant_record* only = bundle().own(reserved.variant_).record;
  const attempt how = run_started(start(*state_), only, std::move(reserved.held_));
  if (how == attempt::busy) state_->declines.push_back({only, "it could not run after all"});
  how == attempt::done ? end(*state_) : unstart(*state_);
  return how == attempt::done;
}

void bound_call::run() const {
  run_started(start(*state_), nullptr, nullptr);
  end(*state_);
}

void bound_call::fail(std::exception_ptr why) const {
  if (why == nullptr) throw std::invalid_argument("bound_call::fail needs an exception");
  start(*state_);
  state_->failure = std::move(why);
  end(*state_);
}

bool bound_call::done() const { return has_ended(*state_); }

void bound_call::wait() const {
  await(state_->status, [](std::uint32_t status) { return (status & ended_bit) != 0; });
}

std::exception_ptr bound_call::exception() const {
  wait();
  return state_->failure;
}

}  // namespace ec
