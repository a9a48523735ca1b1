#include "planning/report/view.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "dispatch/environment.hpp"

namespace ec::detail::planning {
namespace {

std::string bounds_text(const std::optional<lease_bounds>& bounds) {
  if (!bounds) return {};
  if (!bounds->device.empty()) return bounds->device;
  if (bounds->max_cores == all) return fmt::format("{} or more cores", bounds->min_cores);
  const bool exact = bounds->min_cores == bounds->max_cores || bounds->max_cores == 1;
  return (exact ? "" : "up to ") + resources_text({bounds->max_cores});
}

std::vector<shown_step> visible(const std::vector<candidate>& order) {
  std::vector<shown_step> steps;
  for (const candidate& each : order) {
    // After its measured devices, a variant is listed once more for any other.
    const auto on_a_device = [&](const candidate& other) {
      return other.variant == each.variant && other.bounds && !other.bounds->device.empty();
    };
    if (!each.is_open() || each.out_of_range ||
        (!each.bounds && std::ranges::any_of(order, on_a_device)))
      continue;
    steps.push_back({each.variant, bounds_text(each.bounds)});
  }
  return steps;
}

}  // namespace

plan_view::plan_view(const any_bundle& of, plan_search found)
    : bundle(of), planning(of.state().record->planning), source(std::move(found)) {
  if (!source.entry) return;
  for (const variant_entry& variant : source.entry->variants) {
    for (const profile& each : variant.profiles) {
      for (const timed_point& point : each.points) {
        whole_numbers = whole_numbers && point.metric == std::floor(point.metric);
      }
    }
  }
  for (const planned_table& table : current_ranking(of.state()).tables) {
    std::vector<shown_range>& ranges = tables.emplace_back(shown_table{table.key, {}}).ranges;
    for (const variant_entry& variant : source.entry->variants) {
      for (const profile& each : variant.profiles) {
        if (each.key != table.key || each.points.empty() || !each.inputs.empty()) continue;
        tables.back().measured_to = std::max(tables.back().measured_to, each.points.back().metric);
      }
    }
    for (const planned_range& range : table.ranges) {
      std::vector<shown_step> order = visible(range.order);
      if (!ranges.empty() && ranges.back().order == order) continue;
      if (!ranges.empty()) ranges.back().below = bucket_start(range.first_bucket);
      ranges.push_back({bucket_start(range.first_bucket), INFINITY, std::move(order)});
    }
  }
}

const variant_entry* plan_view::entry_of(const variant_state& variant) const {
  if (!source.entry) return nullptr;
  const variant_entry* found =
      find_entry(source.entry->variants, variant.record->qualified_name, &variant_entry::name);
  return found != nullptr && found->is_about(variant.record->source) ? found : nullptr;
}

std::string plan_view::range_text(const shown_range& range) const {
  if (std::isinf(range.below)) return metric_text(range.from) + " and up";
  const double last = range.below - (whole_numbers ? 1 : 0);
  return metric_text(range.from) + (last == range.from ? "" : " to " + metric_text(last));
}

std::string plan_view::cost_text(double cost) const {
  const std::string& unit = source.entry->meter;
  return unit.empty() ? duration_text(cost) : significant_digits(cost, 3) + " " + unit;
}

std::string plan_view::key_text(double key) const {
  return planning->key.value != nullptr ? fmt::format("{} = {}", planning->key.text, key) : "";
}

std::string plan_view::absence() const {
  if (!source.problem.empty()) return source.problem;
  if (environment().plan_off) return "EC_PLAN is off";
  if (planning == nullptr || planning->metric.value == nullptr) return "it has no EC_METRIC";
  if (source.entry) return "no variant has been timed";
  if (bundle.state().record->learns) return "it learns from its calls, and has saved nothing";
  return has_inputs() ? "it has not been planned; run `ecbundle plan`" : "it has no EC_ADAPTER";
}

std::string metric_text(double metric) {
  if (metric != std::floor(metric) || metric >= 1e15) return fmt::format("{:.4g}", metric);
  std::string text = fmt::format("{:.0f}", metric);
  for (std::size_t at = text.size(); at > 3;) text.insert(at -= 3, ",");
  return text;
}

std::string resources_text(const resource_set& resources) {
  if (resources.cores == 0) return resources.device;
  return fmt::format("{} core{}", resources.cores, resources.cores == 1 ? "" : "s");
}

}  // namespace ec::detail::planning
