// Giving a copy of a source file's code the macros that it had there.
#pragma once

#include "bundler/read/flags.hpp"

namespace ec::bundler {

/// Directives that turn the command line's macros of `other` into those of `own`.
std::string macro_differences(const compile_flags& own, const compile_flags& other);

/// `code`, under the conditionals and definitions among the lines of `before`. It leaves every
/// macro as it was.
std::string under_macros_of(std::string_view before, const std::string& code);

}  // namespace ec::bundler
