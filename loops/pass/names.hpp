// What people call things.
#pragma once

#include "loops/pass/ir.hpp"

namespace ec::detail::loops {

/// With its namespaces, and without its parameters.
std::string function_name(StringRef symbol);

/// The variable that holds it, by the debug information or its own name; or empty.
std::string variable_name(const Value& value);

/// " at line 12", if that is known.
std::string at_line(const Instruction& where);

}  // namespace ec::detail::loops
