#include "dispatch/ranking.hpp"

#include <algorithm>
#include <ec/detail/planning.hpp>
#include <limits>
#include "dispatch/judge.hpp"

#include "dispatch/plan.hpp"
#include "dispatch/registry.hpp"
#include "dispatch/strategies.hpp"

namespace ec::detail {
namespace {

bool inputs_hold(const variant_record& variant, arguments args) {
  return std::ranges::all_of(variant.clauses, [&](const clause_record& clause) {
    return clause.kind != clause_class::input || clause.test(args, nullptr);
  });
}

bool is_in_wrapper(const variant_state& variant) {
  return variant.extension == nullptr && variant.index < inline_variants;
}

/// As much of `order` as the wrapper can follow by itself, as a `route`.
std::vector<std::uint64_t> route_for(const std::vector<candidate>& order) {
  std::vector<std::uint64_t> sets{0};
  for (const candidate& each : order) {
    if (!each.is_open()) continue;
    if (each.bounds || !is_in_wrapper(*each.variant)) break;
    if ((sets.back() >> each.variant->index) != 0) sets.push_back(0);
    sets.back() |= std::uint64_t{1} << each.variant->index;
    // A variant that fails for want of resources, or declines, turns to the runtime by itself.
    const auto clauses = each.variant->record->clauses;
    if (std::ranges::count(clauses, clause_class::input, &clause_record::kind) == 0 &&
        !is_generator(*each.variant->record)) {
      break;
    }
  }
  sets.push_back(0);
  return sets;
}

}  // namespace

bool candidate::is_open() const {
  return !variant->disabled && unmet == nullptr && rejection == nullptr;
}

ranking::ranking(std::vector<candidate> static_order, const bundle_plan* followed,
                 std::vector<const strategy_record*> consulted)
    : usual(std::move(static_order)),
      plan(followed),
      tables(plan != nullptr ? plan->arrange(usual) : std::vector<planned_table>()),
      strategies(std::move(consulted)),
      has_own_metrics(std::ranges::any_of(
          usual, [](const candidate& each) { return each.variant->planning->metric.value; })) {
  add_shortcuts();
  if (!tables.empty()) add_routes();
}

void ranking::add_shortcuts() {
  std::size_t most_tests = 0;
  for (const candidate& each : usual) most_tests += each.variant->record->clauses.size() + 2;
  input_tests_.reserve(most_tests);
  for (const candidate& each : usual) {
    const variant_record& record = *each.variant->record;
    const bool is_direct =
        !record.is_adapted &&
        std::ranges::count(record.clauses, clause_class::resource, &clause_record::kind) == 0;
    // The record's own text, if it is that: see `shortcuts::find`.
    const std::string_view name = each.variant->name;
    shortcuts_.push_back({name == record.name ? record.name : name, each.variant, &record,
                          input_tests_.data() + input_tests_.size(), is_direct});
    if (!each.is_open()) input_tests_.push_back([](arguments, lease*) { return false; });
    for (const clause_record& clause : record.clauses) {
      if (clause.kind == clause_class::input) input_tests_.push_back(clause.test);
    }
    input_tests_.push_back(nullptr);
  }
  quick_ = {
      shortcuts_, tables.empty() ? nullptr : this,
      std::ranges::any_of(usual, [](const candidate& each) { return each.variant->preferred; }),
      strategies.size()};
}

void ranking::add_routes() {
  add_route({});
  for (const planned_table& table : tables) {
    auto& route_of = route_tables_.emplace_back(route_table{table.key, {}}).route_of;
    for (const planned_range& range : table.ranges) {
      std::fill(route_of.begin() + range.first_bucket, route_of.end(), add_route(range.order));
    }
    std::fill(route_of.begin() + bucket_count / 2, route_of.end(), route_of.front());
  }
  const std::uint8_t unplanned = add_route(usual);
  for (const auto& each : route_storage_) routes_.push_back(each.data());
  if (usual.front().variant->bundle->record->planning->key.value != nullptr) {
    // Two more: for the small keys that have none, and for all others.
    route_tables_.resize(tables.size() + 2);
    route_tables_[tables.size()].route_of.fill(unplanned);
    const auto offset_of = [](std::size_t table) {
      return static_cast<std::uint32_t>(table * sizeof(route_table));
    };
    key_offsets_.fill(offset_of(tables.size()));
    key_offsets_.back() = offset_of(tables.size() + 1);
    for (std::size_t key = 0; key < small_keys; ++key) {
      const auto own = std::ranges::find(tables, static_cast<double>(key), &planned_table::key);
      if (own != tables.end())
        key_offsets_[key] = offset_of(static_cast<std::size_t>(own - tables.begin()));
    }
  }
  published_ = {std::span(route_tables_).first(tables.size()), routes_, routes_[unplanned],
                key_offsets_.data()};
}

std::uint8_t ranking::add_route(const std::vector<candidate>& order) {
  std::vector<std::uint64_t> steps = route_for(order);
  const auto index =
      static_cast<std::size_t>(std::ranges::find(route_storage_, steps) - route_storage_.begin());
  if (index > std::numeric_limits<std::uint8_t>::max()) return 0;
  if (index == route_storage_.size()) route_storage_.push_back(std::move(steps));
  return static_cast<std::uint8_t>(index);
}

void ranking::publish(const bundle_record& to) const {
  if (tables.empty()) {
    to.publish(route_for(usual).front(), nullptr);
  } else {
    to.publish(0, has_own_metrics ? nullptr : &published_);
  }
}

std::string ranking::plan_problem() const { return plan != nullptr ? plan->problem() : ""; }

call_order::call_order(const ranking& ranked, arguments args, bool steerable, const answer& given)
    : plan_(ranked.plan), args_(args), order_(&ranked.usual) {
  if (!ranked.tables.empty()) follow_plan(ranked);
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

void call_order::follow_plan(const ranking& ranked) {
  const bundle_record& bundle = *ranked.usual.front().variant->bundle->record;
  if (bundle.planning->key.value != nullptr) key_ = bundle.planning->key.value(args_);
  const auto table = std::ranges::find(ranked.tables, key_, &planned_table::key);
  if (table == ranked.tables.end()) return;
  if (bundle.planning->metric.value != nullptr) metric_ = bundle.planning->metric.value(args_);
  const unsigned bucket = metric_bucket(metric_);
  const auto after = std::ranges::upper_bound(table->ranges, bucket < bucket_count / 2 ? bucket : 0,
                                              {}, &planned_range::first_bucket);
  order_ = &after[-1].order;
  if (ranked.has_own_metrics) sort_by_estimates();
}

std::optional<double> call_order::seconds(const variant_state& variant, const lease& held) const {
  if (plan_ == nullptr) return std::nullopt;
  const lease_bounds got = plan_->resources_of(held);
  return seconds(variant, &got);
}

std::optional<double> call_order::seconds(const variant_state& variant,
                                          const lease_bounds* got) const {
  if (plan_ == nullptr) return std::nullopt;
  const auto own = variant.planning->metric.value;
  // A variant's own metric may rely on its clauses.
  if (own != nullptr && !inputs_hold(*variant.record, args_)) return std::nullopt;
  return plan_->seconds(variant, key_, own != nullptr ? own(args_) : metric_, got);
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
    if (const auto estimate = seconds(*each.variant, nullptr)) {
      places.push_back(i);
      const auto own = each.variant->planning->metric.value;
      timed.emplace_back(
          !plan_->was_measured(*each.variant, key_, own != nullptr ? own(args_) : metric_),
          *estimate, i);
    }
  }
  std::ranges::sort(timed);
  for (std::size_t i = 0; i < places.size(); ++i)
    sorted_[places[i]] = (*order_)[std::get<2>(timed[i])];
  order_ = &sorted_;
}

}  // namespace ec::detail
