// Reaching adapters, checks and strategies from the generated file.
#pragma once

#include "bundler/emit/layout.hpp"

namespace ec::bundler {

/// At global scope.
void declare_helper(const helper& each, const bundle_layout& layout, writer& out);

/// An expression for it, once declared.
std::string helper_callee(const helper& each, const bundle_layout& layout);

}  // namespace ec::bundler
