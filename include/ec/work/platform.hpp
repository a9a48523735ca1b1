// Where shares of a workload run. Dependency: ecbundle-work. See docs/partitioning.md.
#pragma once

#include <ec/ranks.hpp>
#include <ec/resources.hpp>
#include <functional>
#include <map>

namespace ec::work {

/// A running total, such as joules or dollars so far. It is read before and after each share.
using meter = std::function<double()>;

/// For a metric that accrues at a fixed rate while the platform works.
EC_API meter per_second(double rate);

/// A set of resources in this process. It runs one share at a time, under an `ec::resource_limit`.
struct platform {
  std::string name;
  std::vector<allowance> resources;
  std::map<std::string, meter> meters{};
};

/// One for the cores, and one for each device that is not just those cores. Ranks on one machine
/// divide the cores that they have in common, and its devices. All ranks must call it.
EC_API std::vector<platform> default_platforms(const ranks& all = {});

}  // namespace ec::work
