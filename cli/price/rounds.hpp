// Brings each option to its accuracy, in rounds on a cluster. Paths narrow the scatter, and steps
// the bias; how many of each it takes shows only as paths come in.
#pragma once

#include <ec/work/cluster.hpp>

#include "cli/price/portfolio.hpp"

namespace ec::cli {

struct task {
  decltype(position::model) model;
  ec::pricing::contract option;
  std::uint64_t seed;
  std::uint32_t steps;
  /// The number of the path that is its first unit.
  std::uint64_t first;
};

using price_cluster = ec::work::cluster<task, ec::pricing::tally>;

ec::work::workload<task, ec::pricing::tally> pricing_workload();

struct price_report : ec::work::report<ec::pricing::tally> {
  /// These are for each option.
  std::vector<std::uint32_t> steps{};
  /// Why its accuracy cannot be had, or nothing. Its interval is true all the same.
  std::vector<std::string> shortfalls{};
};

price_report price_all(price_cluster& machines, const std::vector<position>& portfolio,
                       std::uint64_t seed, const ec::work::run_options& options);

/// What the options cost at several multiples of their accuracies, with the steps that `done` took.
ec::work::curve price_curve(price_cluster& machines, const std::vector<position>& portfolio,
                            std::uint64_t seed, const price_report& done,
                            const ec::work::run_options& options);

}  // namespace ec::cli
