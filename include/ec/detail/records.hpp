// The tables that generated code hands to the runtime. All are constant-initialised, so a bundle
// can be called before any constructor has run. A change of layout here, in lease.hpp or in
// counter.hpp needs a new abi_version.
#pragma once

#include <atomic>
#include <cstdint>
#include <ec/detail/api.hpp>
#include <ec/detail/source.hpp>
#include <span>
#include <string_view>

namespace ec::detail {

inline constexpr unsigned abi_version = 5;

class lease;
struct bundle_state;
struct planning_record;  // planning.hpp
struct variant_planning;
struct route_set;  // routes.hpp
struct shortcuts;  // shortcuts.hpp

/// The address of each argument of a call.
using arguments = const void* const*;

enum class clause_class : std::uint8_t { input, configuration, resource };

/// Evaluates a clause; a resource clause acquires into the lease.
using clause_test = bool (*)(arguments, lease*);

struct clause_record {
  const char* text;
  /// Counted from its variant's, so that variants can share their clauses.
  int line;
  clause_class kind;
  clause_test test;
};

/// A span that leaves room for what follows it, since a library may have thousands.
class clause_list {
 public:
  constexpr clause_list() = default;
  template <class Range>
  constexpr clause_list(const Range& all)
      : first_(std::data(all)), size_(static_cast<std::uint16_t>(std::size(all))) {}

  [[nodiscard]] constexpr const clause_record* begin() const { return first_; }
  [[nodiscard]] constexpr const clause_record* end() const { return first_ + size_; }
  [[nodiscard]] constexpr const clause_record* data() const { return first_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  constexpr const clause_record& operator[](std::size_t at) const { return first_[at]; }
  [[nodiscard]] constexpr bool has(clause_class kind) const {
    for (const clause_record& each : *this) {
      if (each.kind == kind) return true;
    }
    return false;
  }

 private:
  const clause_record* first_ = nullptr;
  std::uint16_t size_ = 0;
};

struct variant_record {
  const char* name;
  const char* qualified_name;
  const source_record& source;
  [[no_unique_address]] clause_list clauses;
  bool may_decline : 1;
  /// The fallback of a bundle that cannot throw: EC_DISABLE does not hide it.
  bool indispensable : 1;
  /// It takes a context or may decline, so `function` points to an `invoker<signature>::thunk`.
  bool is_adapted : 1;
  /// It leases one; and its clause names all that it would build there.
  bool on_device : 1 = false;
  bool prepares : 1 = false;
  /// It is one combination of EC_TUNE.
  bool is_tuned : 1 = false;
  /// What `resolve` gives: the pointer that is this many, less one, after `function`'s; or with
  /// zero, the bundle.
  std::uint8_t resolved = 0;
  int rank;
  /// They end with a null. Null for none.
  const char* const* traits;
  /// Points to a pointer to it.
  const void* function;
  /// Null if nothing can be planned.
  const variant_planning* planning;
};

inline std::span<const char* const> traits_of(const variant_record& variant) {
  const char* const* end = variant.traits;
  while (end != nullptr && *end != nullptr) ++end;
  return {variant.traits, end};
}

/// The last trait of a variant that comes from an EC_GENERATOR.
inline constexpr std::string_view generator_trait = "ec::generator";

/// An EC_STRATEGY. With none, `choose` is null.
struct strategy_record {
  const char* name = "";
  std::string_view (*choose)(arguments) = nullptr;
};

/// A class or an enumeration that a signature leads to, and a hash of how it lies in memory.
struct type_layout {
  const char* name;
  std::uint64_t hash;
};

struct bundle_record {
  /// Stays the first member in every version.
  unsigned abi;
  /// Whether the generated file is compiled with exceptions, and so can go on after a decline.
  bool catches;
  /// EC_LEARNS
  bool learns;
  const char* name;
  const char* id;
  /// "float (int, float)"
  const char* signature;
  /// For an EC_INTERFACE, the id of its bundle; otherwise empty.
  const char* interface_of;
  const location& where;
  const char* metric;
  /// Points to a pointer to the bundle, or for a member to a function that takes the object first.
  const void* entry;
  /// For a member, what stands for its address. Otherwise null.
  const void* (*identity)();
  /// In static order.
  std::span<const variant_record> variants;
  /// The settings and counted resources that clauses name, to catch typos in the environment.
  std::span<const char* const> settings;
  std::span<const char* const> resources;

  strategy_record strategy;
  std::span<const type_layout> layouts;
  /// Null unless the bundle has a metric or an adapter.
  const planning_record* planning;

  /// Tells the wrapper where it may go by itself. With `planned`, along those routes. Otherwise in
  /// static order, to each variant i whose bit is set in `open`: it is not disabled, and its
  /// configuration clauses hold. Neither sends every call to the runtime: at first, after
  /// `ec::set`, and while tracing or preferring a variant.
  void (*publish)(std::uint64_t open, const route_set* planned);

  std::atomic<bundle_state*> state{nullptr};
  /// Null while the runtime must see every call.
  std::atomic<const shortcuts*> quick{nullptr};
  /// Some thread has had an `ec::strategy_scope` of late, so the wrapper decides nothing.
  std::atomic<bool> detoured{false};
};

/// What `generate --extend` adds to a bundle that is defined elsewhere.
struct extension_record {
  /// These four stay the first members in every version, so that a mismatch can be named.
  unsigned abi;
  const char* name;
  const char* signature;
  location where;

  std::span<const variant_record> variants;
  std::span<const char* const> settings;
  std::span<const char* const> resources;
  strategy_record strategy;
  std::span<const type_layout> layouts;
};

/// The most that a bundle can have, with its extensions.
inline constexpr std::size_t max_variants = 256;

/// How many variants `publish` has room for. Later ones are reached through the runtime.
inline constexpr std::size_t inline_variants = 64;

/// Lists a generated file's bundles in `ec::bundles()` for as long as that file is loaded.
class EC_API registration : immovable {
 public:
  explicit registration(std::span<bundle_record* const> bundles);
  ~registration();

 private:
  std::span<bundle_record* const> bundles_;
};

/// Adds a generated file's extensions to their bundles, for good. Its signature never changes.
class EC_API extension_registration {
 public:
  explicit extension_registration(std::span<const extension_record* const> extensions);
};

}  // namespace ec::detail
