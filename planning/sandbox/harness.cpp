#include "planning/sandbox/harness.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <ec/device.hpp>
#include <ec/resources.hpp>

#include "base/clock.hpp"
#include "dispatch/judge.hpp"
#include "dispatch/learning.hpp"
#include "dispatch/observers.hpp"
#include "planning/runtime/loaded.hpp"
#include "planning/sandbox/default_adapter.hpp"
#include "planning/sandbox/float_state.hpp"
#include "planning/sandbox/subject.hpp"

namespace ec::detail::planning {
namespace {

observation* watched = nullptr;

/// From any of the variant's threads.
void note_callee(const variant_state& callee) {
  if (std::atomic_ref(watched->at).load() == stage::variant) {
    std::atomic_ref(watched->calls_bundles).store(true, std::memory_order_relaxed);
  }
  for (const variant_state*& slot : watched->callees) {
    const variant_state* held = std::atomic_ref(slot).load(std::memory_order_relaxed);
    if (held == nullptr && std::atomic_ref(slot).compare_exchange_strong(held, &callee)) return;
    if (held == &callee) return;
  }
}

candidate bounded_step(const experiment& asked) {
  candidate step = step_for(*asked.bundle, asked.variant);
  step.bounds = lease_bounds{asked.cores, asked.cores != 0 ? asked.cores : all, asked.device.str(),
                             asked.model.str()};
  return step;
}

std::string inventory() {
  const resource_report report = resources();
  const auto cores =
      static_cast<std::size_t>(std::ranges::count(report.cores, true, &core_report::in_service));
  std::string text = fmt::format("cores\t{}\n", std::min(cores, report.core_quota.value_or(all)));
  for (const kind_report& kind : report.kinds) {
    for (const unit_report& each : kind.devices) {
      if (each.unavailable.empty()) text += fmt::format("{}\t{}\n", each.name, each.model);
    }
  }
  for (const unit_report& each : report.counted)
    text += fmt::format("{}\t{}\n", each.name, each.capacity);
  return text;
}

/// A clause may ask for aligned arrays, or for others.
void test_clauses(harness& on, case_inputs& inputs) {
  auto& first = on.seen.first_false;
  first.fill(UINT8_MAX);
  using enum layout::side;
  for (const layout& each : {layout{as_made}, layout{start}, layout{start, 1}}) {
    inputs.move_out(each, on.planning.parameters);
    bool is_any_shut_out = false;
    for (std::size_t i = 0; i < on.bundle.variants.size(); ++i) {
      const variant_record& variant = *on.bundle.variants[i].record;
      const std::uint8_t found = first_false(variant, *inputs.call());
      if (found == 0 || each.against == as_made) first.at(i) = found;
      is_any_shut_out = is_any_shut_out || (first[i] != 0 && variant.clauses[first[i] - 1U].kind ==
                                                                 clause_class::input);
    }
    inputs.bring_back();
    if (!is_any_shut_out || on.asked.how.layouts == thoroughness::as_made) break;
  }
}

void carry_out(harness& on) {
  if (on.asked.what == task::time) return time_variant(on);
  const default_float_state usual;
  const double start = now();
  const std::unique_ptr<case_inputs> inputs = on.make_case();
  on.seen.adapter_seconds = now() - start;
  for (const region& each : inputs->regions()) on.seen.bytes += each.bytes.size();
  on.enter(stage::clauses);
  if (on.asked.variant == on.planning.reference) test_clauses(on, *inputs);
  on.seen.key = on.key_of(*inputs->call());
  if (on.asked.what == task::check) return check_variant(on, *inputs);
  if (on.asked.what != task::lease) return;
  // Aligned, as a clause may ask.
  if (first_false(*on.step.variant->record, *inputs->call()) != 0)
    inputs->move_out({layout::side::start}, on.planning.parameters);
  lease held;
  on.admit(*inputs->call(), held);
}

}  // namespace

harness::harness(const experiment& given, observation& into, bool isolated)
    : asked(given),
      seen(into),
      bundle(*given.bundle),
      planning(*bundle.record->planning),
      step(bounded_step(given)),
      is_isolated(isolated) {}

void harness::enter(stage next) {
  std::atomic_ref(seen.at).store(next);
  std::atomic_ref(seen.steps).fetch_add(1, std::memory_order_relaxed);
}

std::unique_ptr<trial> harness::make(std::uint64_t size, std::uint64_t seed) {
  enter(stage::adapter);
  try {
    if (asked.adapter == &default_adapter) return make_default_inputs(*planning.plain, size, seed);
    return asked.adapter->make(size, seed);
  } catch (...) {
    throw ended{result::no_inputs, "the adapter threw " + current_exception_text()};
  }
}

std::unique_ptr<case_inputs> harness::make_case() {
  auto made = std::make_unique<case_inputs>(make(asked.size, asked.seed));
  if (asked.how.values != special::none && !sprinkle(*made, asked.how.values, asked.seed))
    throw ended{result::inapplicable, "it has no numbers of that kind"};
  return made;
}

double harness::metric_of(const trial& inputs) const {
  const measure_record& own = step.variant->planning->metric;
  return (own.value != nullptr ? own : planning.metric).value(inputs.addresses());
}

double harness::key_of(const trial& inputs) const {
  return planning.key.value != nullptr ? planning.key.value(inputs.addresses()) : 0;
}

void harness::admit(const trial& inputs, lease& held) {
  enter(stage::clauses);
  std::string refusal;
  held.why = &refusal;
  const judgement judged = judge(step, inputs.addresses(), held, nullptr, urgency::demand);
  held.why = nullptr;
  if (judged.result != outcome::applicable) {
    const bool by_input = judged.clause != nullptr && judged.clause->kind == clause_class::input;
    throw ended{by_input ? result::inapplicable : result::unavailable,
                word(step, judged, refusal).reason()};
  }
  const resource_set got = resources_in(held);
  seen.cores = got.cores;
  seen.device = got.device;
  seen.model = got.model;
}

std::uint8_t first_false(const variant_record& variant, const trial& inputs) {
  for (std::size_t i = 0; i < variant.clauses.size(); ++i) {
    const clause_record& clause = variant.clauses[i];
    if (clause.kind == clause_class::resource) continue;
    // An input clause may rely on a configuration clause before it.
    if (!clause.test(inputs.addresses(), nullptr)) {
      return static_cast<std::uint8_t>(std::min<std::size_t>(i + 1, UINT8_MAX));
    }
  }
  return 0;
}

std::string current_exception_text() {
  const char* mangled = abi::__cxa_current_exception_type()->name();
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  std::string type = name != nullptr ? name.get() : mangled;
  try {
    throw;
  } catch (const std::exception& failure) {
    return type + ": " + failure.what();
  } catch (...) {
    return type;
  }
}

std::string failure_text(const experiment& asked, const observation& seen) {
  std::string text = seen.text.str();
  if (const overrun& outside = seen.outside; outside.happened) {
    const auto names = asked.bundle->record->planning->parameters;
    const char* name = outside.parameter < names.size() ? names[outside.parameter] : "?";
    text =
        fmt::format("it {} {}[{}], {}", outside.is_write ? "writes" : "reads", name, outside.index,
                    outside.index < 0 ? "before the start of the array"
                                      : fmt::format("past the end of its {} element{}",
                                                    outside.size, outside.size == 1 ? "" : "s")) +
        (text.empty() ? "" : "; then " + text);
  }
  const std::string setting = seen.setting.str();
  return setting.empty() ? text : fmt::format("{} (with {})", text, setting);
}

void perform(const experiment& asked, observation& seen, bool alone) {
  if (asked.what == task::inventory) {
    seen.text = inventory();
    return;
  }
  if (alone) {
    stop_learning();
    watched = &seen;
    watch_calls(asked.what == task::check ? note_callee : nullptr);
  }
  const auto end = [&](result outcome, const std::string& text) {
    seen.outcome = outcome;
    seen.text = text;
  };
  try {
    harness on(asked, seen, alone);
    carry_out(on);
  } catch (const ended& early) {
    end(early.outcome, early.text);
  } catch (const device_error& failure) {
    end(result::unjudged, std::string("it failed on its device: ") + failure.what());
  } catch (const declined& why) {
    end(result::unavailable, std::string("it declined: ") + why.what());
  } catch (const std::bad_alloc&) {
    end(result::unavailable, "it ran out of memory");
  } catch (...) {
    end(result::wrong, "it threw " + current_exception_text());
  }
}

}  // namespace ec::detail::planning
