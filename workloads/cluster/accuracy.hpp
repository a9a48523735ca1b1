// How many units an accuracy takes. Nothing here depends on time or on the platforms, so every run
// of a job covers the same units.
#pragma once

#include "workloads/cluster/executor.hpp"

namespace ec::detail::workloads {

/// Fits the accuracy models that are missing. Returns what that has run of each job, which counts
/// towards it.
std::vector<ledger> fit_accuracy_models(run_state& run, executor& runner);

/// The workload's `error`. Throws `std::runtime_error` unless it is a number.
double error_of(const run_state& run, std::size_t job, const ledger& done);

/// Rounds up to five significant bits, so that variants that round differently still agree on it.
/// Throws `std::invalid_argument` past `most_units`.
std::uint64_t whole_units(const run_state& run, std::size_t job, double units);

}  // namespace ec::detail::workloads
