// What people call things.
#pragma once

#include "loops/pass/ir.hpp"

namespace ec::detail::loops {

/// With its namespaces, and without its parameters.
std::string function_name(StringRef symbol);

/// The variable that holds it, by the debug information or its own name; or empty.
std::string variable_name(const Value& value);

/// " at line 12", if that is known. Of inlined code, it is the innermost line in the loop's file:
/// so that of `v[i]`, and not one in <vector>.
std::string at_line(const Instruction& where, const Loop* within = nullptr);

}  // namespace ec::detail::loops
