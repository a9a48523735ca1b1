#include "dispatch/ranking.hpp"

#include <algorithm>
#include <ec/detail/planning.hpp>
#include <limits>

#include "dispatch/judge.hpp"
#include "dispatch/learning.hpp"
#include "dispatch/plan.hpp"
#include "dispatch/registry.hpp"
#include "dispatch/strategies.hpp"

namespace ec::detail {
namespace {

bool is_in_wrapper(const variant_state& variant) {
  return variant.extension == nullptr && variant.index < inline_variants;
}

}  // namespace

bool inputs_hold(const variant_record& variant, arguments args) {
  return std::ranges::all_of(variant.clauses, [&](const clause_record& clause) {
    return clause.kind != clause_class::input || clause.test(args, nullptr);
  });
}

std::vector<std::uint64_t> route_for(const std::vector<candidate>& order) {
  std::vector<std::uint64_t> sets{0};
  for (const candidate& each : order) {
    if (!each.is_open()) continue;
    if (each.bounds || !is_in_wrapper(*each.variant)) break;
    if ((sets.back() >> each.variant->index) != 0) sets.push_back(0);
    sets.back() |= std::uint64_t{1} << each.variant->index;
    // A variant that fails for want of resources, or declines, turns to the runtime by itself.
    if (!each.variant->record->clauses.has(clause_class::input) &&
        !is_generator(*each.variant->record)) {
      break;
    }
  }
  sets.push_back(0);
  return sets;
}

bool candidate::is_open() const {
  return !variant->disabled && unmet == nullptr && rejection == nullptr;
}

ranking::ranking(std::vector<candidate> static_order, const bundle_plan* followed,
                 std::vector<const strategy_record*> consulted, bool learns)
    : usual(std::move(static_order)),
      plan(followed),
      tables(plan != nullptr ? plan->arrange(usual) : std::vector<planned_table>()),
      strategies(std::move(consulted)),
      has_own_metrics(std::ranges::any_of(
          usual, [](const candidate& each) { return each.variant->planning->metric.value; })),
      learning(learns ? make_learner(*this) : nullptr) {
  add_shortcuts();
  if (!tables.empty() && !learns) add_routes();
}

void ranking::add_shortcuts() {
  std::size_t most_tests = 0;
  for (const candidate& each : usual) most_tests += each.variant->record->clauses.size() + 2;
  input_tests_.reserve(most_tests);
  for (const candidate& each : usual) {
    const variant_record& record = *each.variant->record;
    const bool is_direct = !record.is_adapted && !record.clauses.has(clause_class::resource);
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
      shortcuts_, tables.empty() && learning == nullptr ? nullptr : this,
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
  published_ = {std::span(route_tables_).first(tables.size()), routes_, routes_.size(),
                routes_[unplanned], key_offsets_.data()};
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
  if (learning != nullptr) {
    learning->publish(to);
  } else if (tables.empty()) {
    to.publish(route_for(usual).front(), nullptr);
  } else {
    to.publish(0, has_own_metrics ? nullptr : &published_);
  }
}

std::string ranking::plan_problem() const { return plan != nullptr ? plan->problem() : ""; }

}  // namespace ec::detail
