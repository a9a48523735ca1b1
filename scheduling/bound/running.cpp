#include "scheduling/bound/running.hpp"

#include <algorithm>
#include <ec/resource_watch.hpp>

#include "base/cancellation.hpp"
#include "dispatch/judge.hpp"
#include "dispatch/watch.hpp"
#include "resources/devices/state.hpp"
#include "scheduling/bound/lending.hpp"
#include "scheduling/bound/options.hpp"
#include "scheduling/bound/timing.hpp"

namespace ec::detail {
namespace {

/// False if the variant declined.
bool run_next(call_state& call, selection& choice, bool is_plain, bool& has_started) {
  selection::turn now(choice, call.args);
  const variant_record& variant = now.variant;
  has_started = true;
  try {
    const lent_spans lent(call, variant, now.held);
    const run_timer timer(call, variant, is_plain);
    call.invoke(variant, now.held);
    timer.note(now.held);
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

}  // namespace

std::optional<std::unique_ptr<reserved>> reserve(call_state& call, const option& wanted) {
  const variant_state& variant = wanted.variant.state();
  if (has_declined(call, variant)) return std::nullopt;
  settle_for_clauses(call);
  const ranking& ranked = current_ranking(call.bundle);
  if (!variant.record->clauses.has(clause_class::resource)) {
    lease none;
    const candidate& tried = *std::ranges::find(ranked.usual, &variant, &candidate::variant);
    if (judge(tried, call.args, none).result != outcome::applicable) return std::nullopt;
    return nullptr;
  }

  const device* const named = wanted.device.empty() ? nullptr : device_named(wanted.device);
  if (named == nullptr && !wanted.device.empty()) return std::nullopt;
  const lease_bounds on_device = named != nullptr ? bounds_for(*named) : lease_bounds{};
  std::optional<quiet_attempt> quietly(std::in_place);
  auto made = std::make_unique<reserved>();
  for (const candidate& tried : call_order(ranked, call.args, false)) {
    if (tried.variant != &variant ||
        judge(tried, call.args, *made->held, named != nullptr ? &on_device : nullptr,
              urgency_of_reserving(variant))
                .result != outcome::applicable) {
      continue;
    }
    made->held->bounds = nullptr;
    // The list is in reverse order.
    for (const device_use* use = made->held->devices; use != nullptr; use = use->next_device) {
      made->bounds = bounds_for(*use->target);
    }
    return made;
  }
  if (std::string why = why_hopeless(call, variant); !why.empty()) {
    call.declines.push_back({variant.record, std::move(why)});
    quietly.reset();
    resource_watch::wake_all();  // The call's options have changed.
  }
  return std::nullopt;
}

attempt run_started(call_state& call, const variant_record* only, std::unique_ptr<reserved> with) {
  bool has_started = false;
  try {
    settle_for_clauses(call);
    // The variant leases again, and finds everything in the frame around it.
    std::optional<frame_guard> inside;
    if (with != nullptr) inside.emplace(*with->held);
    selection choice(*call.bundle.record, only);
    if (only != nullptr) {
      choice.resume({}, with != nullptr ? &with->bounds : nullptr);
      return run_next(call, choice, false, has_started) ? attempt::done : attempt::declined;
    }
    choice.resume(call.declines, nullptr);
    while (!run_next(call, choice, true, has_started)) continue;
  } catch (const no_variant&) {
    if (only != nullptr && !has_started) return attempt::busy;
    call.failure = std::current_exception();
  } catch (...) {
    with.reset();
    const bool is_thread_ending = std::current_exception() == nullptr;
    keep_exception([&](std::exception_ptr caught) {
      call.failure = std::move(caught);
      if (is_thread_ending) end(call);
    });
  }
  return attempt::done;
}

}  // namespace ec::detail
