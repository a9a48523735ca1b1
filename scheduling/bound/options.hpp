// The ways in which a bound call could run.
#pragma once

#include <ec/detail/call_state.hpp>
#include <ec/option.hpp>

namespace ec::detail {

void list_options(const call_state& call, std::vector<option>& into);

/// Why the variant cannot lease though nothing that it needs is leased, so that there is no release
/// to wait for: its device may be too small, for one. Empty if that is not so.
std::string why_hopeless(const call_state& call, const variant_state& variant);

bool has_declined(const call_state& call, const variant_state& variant);

/// A reservation takes a device that another process keeps busy, but compiles no generator.
urgency urgency_of_reserving(const variant_state& variant);

}  // namespace ec::detail
