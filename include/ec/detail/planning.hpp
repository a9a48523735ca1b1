// The tables through which a generated file lets its bundles be verified and planned.
#pragma once

#include <ec/detail/records.hpp>
#include <memory>

namespace ec::detail {

class bundle_plan;  // dispatch/plan.hpp
class trial;        // trial.hpp

/// A hash of source code, and of the flags that it is compiled with.
using fingerprint = std::uint64_t;

/// An EC_METRIC or EC_PLAN_KEY. With none, `value` is null.
struct measure_record {
  const char* text = "";
  double (*value)(arguments) = nullptr;
};

/// Every adapter and check that names a bundle is listed with each of its overloads.
enum class fit : std::uint8_t { none, by_conversion, exact };

struct adapter_record {
  const char* name;
  location where;
  /// Why the generated file cannot call it, or null.
  const char* obstacle;
  fit fits;
  std::unique_ptr<trial> (*make)(std::size_t size, std::uint64_t seed);
};

struct check_record {
  const char* name;
  location where;
  const char* obstacle;
  fit fits;
  /// Takes trials with equal inputs: one that has not run, the reference's and the variant's.
  bool (*accepts)(trial& unrun, trial& expected, trial& actual);
};

struct variant_planning {
  fingerprint code;
  /// Its own, if it has any.
  measure_record metric;
  std::span<const adapter_record> adapters;
  /// The constants in its input clauses: where a predicate is likely to change.
  std::span<const std::uint64_t> landmarks;
};

/// Negative for the default of each type.
struct tolerance {
  double relative = -1;
  double absolute = -1;
};

struct planning_record {
  measure_record metric;
  measure_record key;
  std::span<const char* const> parameters;
  std::span<const adapter_record> adapters;
  std::span<const check_record> checks;
  tolerance allowed;
  /// An index into the variants.
  std::size_t reference;

  /// Of the metric and the key.
  fingerprint axes;
  /// Of the adapters; zero if there are none.
  fingerprint inputs;
  /// Of the reference, the checks and the tolerance.
  fingerprint standard;

  /// Always `load_plan`, so that a program with no such bundle need not link it.
  const bundle_plan* (*load)(const bundle_state&);
};

/// Null if the bundle has no plan that can be used.
EC_API const bundle_plan* load_plan(const bundle_state& bundle);

}  // namespace ec::detail
