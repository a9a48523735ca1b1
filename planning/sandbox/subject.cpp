#include "planning/sandbox/subject.hpp"

#include <fmt/format.h>

#include <cstring>

#include "dispatch/judge.hpp"
#include "planning/sandbox/default_adapter.hpp"

namespace ec::detail::planning {
namespace {

std::vector<const adapter_record*> best_fitting(std::span<const adapter_record> adapters) {
  fit best = fit::by_conversion;
  for (const adapter_record& each : adapters) best = std::max(best, each.fits);
  std::vector<const adapter_record*> chosen;
  for (const adapter_record& each : adapters) {
    if (each.fits == best) chosen.push_back(&each);
  }
  return chosen;
}

template <class Visit>
void for_each_helper(bundle_state& bundle, const Visit& visit) {
  const planning_record* planning = bundle.record->planning;
  if (planning == nullptr) return;
  for (const adapter_record& each : planning->adapters) visit(each);
  for (const check_record& each : planning->checks) visit(each);
  for (const candidate& step : current_ranking(bundle).usual) {
    for (const adapter_record& each : step.variant->planning->adapters) visit(each);
  }
}

bool fits_somewhere(const char* name, const location& where) {
  bool fits = false;
  for (const any_bundle& bundle : bundles()) {
    for_each_helper(bundle.state(), [&](const auto& other) {
      fits = fits || (other.fits != fit::none && other.where.line == where.line &&
                      std::strcmp(other.name, name) == 0);
    });
  }
  return fits;
}

}  // namespace

candidate step_for(bundle_state& bundle, std::size_t variant) {
  candidate step = *find_entry(current_ranking(bundle).usual, variant,
                               [](const candidate& each) { return each.variant->index; });
  step.rejection = nullptr;
  return step;
}

subject::subject(const any_bundle& of)
    : state(&of.state()), planning(state->record->planning), entry{of.id()} {
  for (std::size_t i = 0; i < current_ranking(*state).usual.size(); ++i) {
    entry.variants.push_back({variant(i).record->qualified_name, variant(i).record->source.code});
    entry.variants.back().reach = variant(i).record->source.reach;
  }
  if (planning == nullptr) return;
  entry.axes = planning->axes;
  entry.inputs = planning->inputs;
}

std::vector<const adapter_record*> subject::adapters_of(std::size_t variant) const {
  if (planning == nullptr) return {};
  const auto own = best_fitting(this->variant(variant).planning->adapters);
  if (own.empty() && planning->plain != nullptr) return {&default_adapter};
  return own.empty() ? best_fitting(planning->adapters) : own;
}

bool subject::has_adapter() const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (!adapters_of(i).empty()) return true;
  }
  return false;
}

bool subject::has_metric(std::size_t variant) const {
  return planning != nullptr && (planning->metric.value != nullptr ||
                                 this->variant(variant).planning->metric.value != nullptr);
}

std::string subject::why_closed(std::size_t variant) const {
  const candidate step = step_for(*state, variant);
  if (step.variant->disabled) return word(step, {outcome::disabled}).reason();
  return step.unmet != nullptr ? word(step, {outcome::unsatisfied, step.unmet}).reason() : "";
}

std::vector<std::string> helper_problems(const subject& of) {
  std::vector<std::string> problems;
  for_each_helper(*of.state, [&]<class Helper>(const Helper& each) {
    if (each.fits != fit::none || fits_somewhere(each.name, each.where)) return;
    constexpr bool is_adapter = std::is_same_v<Helper, adapter_record>;
    const char* expected =
        is_adapter ? "it must take (std::size_t, std::mt19937_64&), and return a value for each "
                     "parameter in a tuple or an aggregate, or an object whose args() does"
                   : "it must take the bundle's parameters and then its result, and return bool";
    problems.push_back(fmt::format("{}:{}: {} '{}' cannot be used: {}", each.where.file,
                                   each.where.line, is_adapter ? "adapter" : "check", each.name,
                                   each.obstacle != nullptr ? each.obstacle : expected));
  });
  return problems;
}

}  // namespace ec::detail::planning
