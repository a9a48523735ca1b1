// Resource clauses that need no back end: `ec::cores(2)` and `ec::resource("dma", 1)`.
// A clause is only a description. The wrapper acquires all of a variant's needs or none, never
// waits for them, and releases them when the variant returns or throws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ec/detail/api.hpp>
#include <string_view>

namespace ec {
namespace detail {

class lease;
struct need_listing;

/// The base of every resource clause, each of which has an overload of `detail::acquire`, and one
/// of `detail::describe`, which is false if it could not be met even with everything free.
struct need {
#ifdef __ECBUNDLE__
  // Lets `a || ec::cores(2)` parse, so that ecbundle can explain what is wrong with it.
  explicit operator bool() const;
#endif
};

}  // namespace detail

/// As many as there are.
inline constexpr std::size_t all = ~std::size_t{0};

/// A part of the machine that several cores can have in common.
enum class domain : std::uint8_t { machine, package, numa_node, l3_cache, l2_cache };

struct cores_need : detail::need {
  std::size_t min;
  std::size_t max;
  domain shared = domain::machine;

  /// The cores must all lie in one such domain, and each thread is pinned to its core.
  [[nodiscard]] constexpr cores_need sharing(domain part) const { return {{}, min, max, part}; }
};

struct counted_need : detail::need {
  std::string_view name;
  std::size_t amount;
};

namespace detail {
EC_API bool acquire(const cores_need& wanted, lease& into);
EC_API bool describe(const cores_need& wanted, need_listing& into);
EC_API bool describe(const counted_need& wanted, need_listing& into);
}  // namespace detail

/// All unleased cores up to `max`, and at least `min`. The caller's thread counts as one.
constexpr cores_need cores(std::size_t min, std::size_t max = all) { return {{}, min, max}; }

/// `amount` units of a resource declared by `define_resource`. An undeclared one is unavailable.
constexpr counted_need resource(std::string_view name, std::size_t amount = 1) {
  return {{}, name, amount};
}

/// Declares a counted resource, or changes its capacity. Leases already held stand.
EC_API void define_resource(std::string_view name, std::size_t capacity);

}  // namespace ec
