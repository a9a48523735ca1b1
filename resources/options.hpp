// The ways in which a bound call could run.
#pragma once

#include <ec/detail/call_state.hpp>
#include <ec/option.hpp>

namespace ec::detail {

void list_options(const call_state& call, std::vector<option>& into);

bool has_declined(const call_state& call, const variant_state& variant);
bool leases_anything(const variant_state& variant);

}  // namespace ec::detail
