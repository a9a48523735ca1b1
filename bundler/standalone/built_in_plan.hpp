// A plan as tables: for each CPU model, and each range of keys and metrics, an order of variants.
#pragma once

#include "bundler/standalone/section.hpp"
#include "planning/runtime/model.hpp"

namespace ec::bundler {

struct cpu_model {
  /// Empty on AArch64.
  std::string brand;
  /// CPUID's family and model, or MIDR_EL1.
  std::uint64_t number;
  const detail::planning::machine_entry* planned;
};

/// The first of each, in the order of the file.
std::vector<cpu_model> models_in(const detail::planning::plan_contents& plan,
                                 section_family family);

/// Positions in the static order. It lacks the variants that the plan rejects.
using variant_order = std::vector<std::size_t>;

struct plan_row {
  /// Nothing for every key that has no rows of its own. That row is the last.
  std::optional<double> key;
  /// The row has the metrics from here to the next row's. The first of a key has all below, too.
  float from;
  /// For each model.
  std::vector<variant_order> orders;
};

/// Empty if the plan changes nothing. The orders are those that the runtime would follow.
std::vector<plan_row> rows_for(const bundle& of, const std::vector<cpu_model>& models,
                               diagnostics& found);

}  // namespace ec::bundler
