// Tells a share which platform it is on.
#pragma once

#include <ec/context.hpp>

namespace test {

EC_BUNDLE
std::size_t cores_in_reach();

EC_VARIANT(cores_in_reach)
EC_REQUIRES(ec::cores(2))
inline std::size_t leased(ec::context& ctx) { return ctx.cores(); }

EC_VARIANT(cores_in_reach)
inline std::size_t alone() { return 1; }

}  // namespace test
