#pragma once

#include <ec/context.hpp>
#include <functional>

/// Leases two cores, and runs a loop with an empty body on them.
EC_BUNDLE
bool empty_loop(std::size_t n);

EC_BUNDLE
bool on_two_cores(const std::function<void(ec::context&)>& inside);
