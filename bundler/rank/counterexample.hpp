// A case for a person to read: small values, and only those that matter.
#pragma once

#include "bundler/rank/logic.hpp"

namespace ec::bundler {

/// A case within `assumptions` in which `claim` is false, such as "v.size() == 32 &&
/// !ec::cpu.avx2", in the parameter names of `declared`. Empty if it is always false; nothing if it
/// never is.
std::optional<std::string> counterexample(const z3::expr& claim, std::vector<z3::expr> assumptions,
                                          const function& declared, logic& solver);

}  // namespace ec::bundler
