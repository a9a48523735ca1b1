// What a generated header needs, for the instances that are not in any table.
#pragma once

#include <ec/bundle.hpp>
#include <ec/detail/parameters.hpp>
#include <type_traits>

namespace ec::detail {

/// The most variants that such an instance can have. The next bit marks a route as made.
inline constexpr unsigned most_walked = 63;

/// Makes a route, as routes.hpp has them, of the variants in `can_run` that EC_DISABLE leaves, with
/// those of EC_PREFER first. Returns its first set. Threads may do this at once.
[[gnu::cold]] EC_API unsigned long long order_walk(unsigned long long* route,
                                                   const char* const* names, unsigned count,
                                                   unsigned long long can_run) noexcept;

/// An argument, to be copied if it was passed by value.
template <class Param>
using kept = std::conditional_t<std::is_reference_v<Param>, Param, Param&>;

[[noreturn, gnu::cold]] EC_API void refuse_walk(const char* bundle);

/// Tells the runtime of variants that a header has, so that it takes their names for no typos.
EC_API bool declare_walked(const char* const* names, unsigned count);

}  // namespace ec::detail
