// The order of one call: by the plan, by what has been learned, and by a strategy.
#include <algorithm>
#include <ec/detail/planning.hpp>

#include "dispatch/learning.hpp"
#include "dispatch/plan.hpp"
#include "dispatch/registry.hpp"
#include "dispatch/strategies.hpp"

namespace ec::detail {

call_order::call_order(const ranking& ranked, arguments args, bool steerable, const answer& given)
    : ranked_(ranked), args_(args), planned_(&ranked.usual), order_(planned_) {
  if (!ranked.tables.empty()) follow_plan();
  if (ranked.learning != nullptr) {
    measure();
    if (const auto* learned = ranked.learning->order_at(key_, metric_)) order_ = learned;
  }
  if (!steerable) return;
  if (given.strategy != nullptr) {
    scope = given.scope;
    steered = steering_by(ranked, given.name, given.strategy);
  } else {
    scope = scope_for(*ranked.usual.front().variant->bundle);
    if (scope != nullptr || !ranked.strategies.empty())
      steered = consult_strategies(ranked, args, scope);
  }
  if (steered.variant != nullptr && steered.variant != order_->front().variant) put_steered_first();
}

void call_order::put_steered_first() {
  if (order_ != &sorted_) sorted_ = *order_;
  order_ = &sorted_;
  auto front =
      std::ranges::find_if(sorted_, [](const candidate& each) { return !each.variant->preferred; });
  for (auto at = front; at != sorted_.end(); ++at) {
    if (at->variant == steered.variant) std::rotate(front++, at, at + 1);
  }
}

lesson* call_order::begin_lesson() {
  lesson* const begun = ranked_.learning->begin(key_, metric_, args_, *planned_);
  // That may have changed its mind.
  if (const auto* learned = ranked_.learning->order_at(key_, metric_)) {
    order_ = learned;
    if (steered.variant != nullptr && steered.variant != order_->front().variant)
      put_steered_first();
  }
  if (begun == nullptr || begun->trial == nullptr) return begun;
  if (order_ != &sorted_) sorted_ = *order_;
  order_ = &sorted_;
  const auto is_unnamed = [&](const candidate& each) {
    return !each.variant->preferred && each.variant != steered.variant;
  };
  sorted_.insert(std::ranges::find_if(sorted_, is_unnamed), *begun->trial);
  return begun;
}

bool call_order::may_have_lesson() const {
  return ranked_.learning != nullptr && !ranked_.learning->is_resting_at(key_, metric_);
}

void call_order::measure() const {
  const planning_record* planning = ranked_.usual.front().variant->bundle->record->planning;
  if (std::exchange(is_measured_, true) || planning == nullptr) return;
  if (planning->metric.value != nullptr) metric_ = planning->metric.value(args_);
  if (planning->key.value != nullptr) key_ = planning->key.value(args_);
}

void call_order::follow_plan() {
  measure();
  const auto table = std::ranges::find(ranked_.tables, key_, &planned_table::key);
  if (table == ranked_.tables.end()) return;
  const unsigned bucket = metric_bucket(metric_);
  const auto after = std::ranges::upper_bound(table->ranges, bucket < bucket_count / 2 ? bucket : 0,
                                              {}, &planned_range::first_bucket);
  order_ = planned_ = &after[-1].order;
  if (ranked_.has_own_metrics) sort_by_estimates();
}

std::optional<call_order::time> call_order::time_of(const variant_state& variant,
                                                    const lease& held) const {
  const lease_bounds got = resources_of(held);
  return time_of(variant, &got);
}

std::optional<call_order::time> call_order::time_of(const variant_state& variant,
                                                    const lease_bounds* got) const {
  const bool has_plan = ranked_.plan != nullptr && !ranked_.plan->is_metered();
  if (!has_plan && variant.bundle->seen.load(std::memory_order_relaxed) == nullptr)
    return std::nullopt;
  measure();
  const auto planned = has_plan ? planned_seconds(variant, got) : std::nullopt;
  const auto seen = time_observed(variant, key_, metric_, got);
  if (seen && (seen->is_near || !planned)) return time{seen->seconds, seen->calls};
  return planned ? std::optional(time{*planned, 0}) : std::nullopt;
}

std::optional<double> call_order::planned_seconds(const variant_state& variant,
                                                  const lease_bounds* got) const {
  const auto own = variant.planning->metric.value;
  // A variant's own metric may rely on its clauses.
  if (own != nullptr && !inputs_hold(*variant.record, args_)) return std::nullopt;
  return ranked_.plan->seconds(variant, key_, own != nullptr ? own(args_) : metric_, got);
}

/// Times along different axes fit no table. Variants that have none keep their places, and
/// those that are extrapolated follow those that were measured.
void call_order::sort_by_estimates() {
  sorted_ = *order_;
  std::vector<std::size_t> places;
  std::vector<std::tuple<bool, double, std::size_t>> timed;
  for (std::size_t i = 0; i < sorted_.size(); ++i) {
    const candidate& each = sorted_[i];
    if (each.variant->preferred || each.out_of_range || !each.is_open()) continue;
    if (const auto estimate = planned_seconds(*each.variant, nullptr)) {
      places.push_back(i);
      const auto own = each.variant->planning->metric.value;
      timed.emplace_back(
          !ranked_.plan->was_measured(*each.variant, key_, own != nullptr ? own(args_) : metric_),
          *estimate, i);
    }
  }
  std::ranges::sort(timed);
  for (std::size_t i = 0; i < places.size(); ++i)
    sorted_[places[i]] = (*order_)[std::get<2>(timed[i])];
  order_ = &sorted_;
}

}  // namespace ec::detail
