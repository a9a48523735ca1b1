// The tables through which a generated file lets its bundles be verified and planned.
#pragma once

#include <ec/detail/records.hpp>
#include <memory>
#include <type_traits>

namespace ec::detail {

class bundle_plan;       // dispatch/plan.hpp
class trial;             // trial.hpp
struct plain_signature;  // plain_signature.hpp

enum class number_kind : std::uint8_t {
  boolean,
  unsigned_integer,
  signed_integer,
  real,
  pointer,
  opaque
};

template <class T>
consteval number_kind kind_of() {
  if constexpr (std::is_enum_v<T>) return kind_of<std::underlying_type_t<T>>();
  using enum number_kind;
  if (std::is_same_v<T, bool>) return boolean;
  if (std::is_integral_v<T>) return std::is_signed_v<T> ? signed_integer : unsigned_integer;
  if (std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, long double>)
    return real;
  return std::is_pointer_v<T> ? pointer : opaque;
}

/// An EC_METRIC or EC_PLAN_KEY. With none, `value` is null.
struct measure_record {
  const char* text = "";
  double (*value)(arguments) = nullptr;
};

/// Every adapter and check that names a bundle is listed with each of its overloads.
enum class fit : std::uint8_t { none, by_conversion, exact };

struct adapter_record {
  const char* name;
  const location& where;
  /// Why the generated file cannot call it, or null.
  const char* obstacle;
  fit fits;
  std::unique_ptr<trial> (*make)(std::size_t size, std::uint64_t seed);
};

struct check_record {
  const char* name;
  const location& where;
  const char* obstacle;
  fit fits;
  /// Takes trials with equal inputs: one that has not run, the reference's and the variant's.
  bool (*accepts)(trial& unrun, trial& expected, trial& actual);
};

struct variant_planning {
  /// Its own, if it has any.
  measure_record metric;
  std::span<const adapter_record> adapters;
  /// The constants in its input clauses: where a predicate is likely to change.
  std::span<const std::uint64_t> landmarks;
};

inline constexpr variant_planning no_variant_planning{};

/// Negative for the default of each type.
struct tolerance {
  double relative = -1;
  double absolute = -1;
};

/// An EC_IN_PLACE, by the positions of its parameters.
struct in_place_record {
  std::size_t out;
  std::size_t in;
};

struct planning_record {
  measure_record metric;
  measure_record key;
  std::span<const char* const> parameters;
  std::span<const adapter_record> adapters;
  std::span<const check_record> checks;
  /// Null unless it has no adapter, and the default one can serve it.
  const plain_signature* plain;
  std::span<const in_place_record> in_place;
  tolerance allowed;
  /// The CPU features that the generated file is compiled for, separated by commas.
  const char* baseline;
  /// An index into the variants; and whether that one has EC_REFERENCE.
  std::uint32_t reference;
  bool is_reference_marked;

  /// Of the metric and the key.
  fingerprint axes;
  /// Of the adapters; zero if there are none.
  fingerprint inputs;

  /// `load_plan`, so that a program with no such bundle need not link it. Null if the bundle has
  /// neither a metric nor an adapter of its own, and so can only be verified.
  const bundle_plan* (*load)(const bundle_state&);
};

/// Throws `ec::error`, for an adapter or a check whose weak symbol nothing defines.
[[noreturn]] EC_API void refuse_unlinked();

/// Null if the bundle has no plan, usable or not.
EC_API const bundle_plan* load_plan(const bundle_state& bundle);

}  // namespace ec::detail
