// A bundle's plan as people are shown it, by `list`, `plan` and `report`.
#pragma once

#include <ec/introspect.hpp>

#include "planning/runtime/loaded.hpp"

namespace ec::detail::planning {

struct shown_step {
  const variant_state* variant;
  /// Such as "up to 2 cores"; empty if it takes what its clauses give.
  std::string resources;

  [[nodiscard]] std::string text() const {
    return variant->name + (resources.empty() ? "" : " (" + resources + ")");
  }
  friend bool operator==(const shown_step&, const shown_step&) = default;
};

struct shown_range {
  double from;
  /// The next range's `from`, or infinity.
  double below;
  /// Only those that can run here, and were not found inapplicable.
  std::vector<shown_step> order;
};

struct shown_table {
  double key;
  std::vector<shown_range> ranges;
  /// The greatest metric at which any variant was timed.
  double measured_to = 0;
};

struct plan_view {
  /// What this process follows now.
  plan_view(const any_bundle& of, plan_search found);

  /// Null if the plan has nothing on it that is up to date.
  [[nodiscard]] const variant_entry* entry_of(const variant_state& variant) const;
  /// "25 to 1,023", or "1,024 and up".
  [[nodiscard]] std::string range_text(const shown_range& range) const;
  /// "1.5 us", or by a meter "0.25 joules".
  [[nodiscard]] std::string cost_text(double cost) const;
  /// "k = 3"; empty if the bundle has no key.
  [[nodiscard]] std::string key_text(double key) const;
  /// It has an adapter, or needs none.
  [[nodiscard]] bool has_inputs() const {
    return planning != nullptr && (planning->inputs != 0 || planning->plain != nullptr);
  }
  /// Why there are no tables.
  [[nodiscard]] std::string absence() const;

  any_bundle bundle;
  const planning_record* planning;
  plan_search source;
  std::vector<shown_table> tables;
  bool whole_numbers = true;
};

/// "1,048,576"
std::string metric_text(double metric);

/// "2 cores", "cuda:0", or empty.
std::string resources_text(const resource_set& resources);

}  // namespace ec::detail::planning
