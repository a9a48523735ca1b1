// Named settings, for clauses such as `ec::setting("power") == "battery"`.
#pragma once

#include <ec/detail/api.hpp>
#include <string_view>

namespace ec {

/// The value from the last `ec::set`, else from EC_SET, else empty. Takes no lock. The view stays
/// valid for the life of the process.
EC_API std::string_view setting(std::string_view name);

/// Every call that starts after this returns sees the new value. Each distinct value is kept
/// for good, so settings suit modes and not counters.
EC_API void set(std::string_view name, std::string_view value);

}  // namespace ec
