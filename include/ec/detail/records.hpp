// The tables that generated code hands to the runtime. All are constant-initialised, so a bundle
// can be called before any constructor has run. A change of layout here, in lease.hpp or in
// counter.hpp needs a new abi_version.
#pragma once

#include <atomic>
#include <cstdint>
#include <ec/detail/api.hpp>
#include <ec/location.hpp>
#include <span>

namespace ec::detail {

inline constexpr unsigned abi_version = 2;

class lease;
struct bundle_state;
struct planning_record;  // planning.hpp
struct route_set;        // routes.hpp

/// The address of each argument of a call.
using arguments = const void* const*;

enum class clause_class : std::uint8_t { input, configuration, resource };

struct clause_record {
  const char* text;
  location where;
  clause_class kind;
  /// Evaluates the clause; a resource clause acquires into the lease.
  bool (*test)(arguments, lease*);
};

struct variant_record {
  const char* name;
  const char* qualified_name;
  location where;
  int rank;
  bool may_decline;
  /// The fallback of a bundle that cannot throw: EC_DISABLE does not hide it.
  bool indispensable;
  std::span<const clause_record> clauses;
  std::span<const char* const> traits;
  /// Points to a `calls<signature>::invoker`.
  const void* invoker;
};

struct bundle_record {
  /// Stays the first member in every version.
  unsigned abi;
  const char* name;
  const char* id;
  location where;
  const char* metric;
  const void* (*address)();
  /// In static order.
  std::span<const variant_record> variants;
  /// The settings and counted resources that clauses name, to catch typos in the environment.
  std::span<const char* const> settings;
  std::span<const char* const> resources;

  /// Null unless the bundle has a metric or an adapter.
  const planning_record* planning;

  /// Tells the wrapper where it may go by itself. With `planned`, along those routes. Otherwise in
  /// static order, to each variant i whose bit is set in `open`: it is not disabled, and its
  /// configuration clauses hold. Neither sends every call to the runtime: at first, after
  /// `ec::set`, and while tracing or preferring a variant.
  void (*publish)(std::uint64_t open, const route_set* planned);

  std::atomic<bundle_state*> state{nullptr};
};

/// How many variants `publish` has room for. Later ones are reached through the runtime.
inline constexpr std::size_t inline_variants = 64;

/// Lists a generated file's bundles in `ec::bundles()` for as long as that file is loaded.
class EC_API registration {
 public:
  explicit registration(std::span<bundle_record* const> bundles);
  registration(const registration&) = delete;
  registration& operator=(const registration&) = delete;
  ~registration();

 private:
  std::span<bundle_record* const> bundles_;
};

}  // namespace ec::detail
