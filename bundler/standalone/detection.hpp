// The code with which a standalone file asks the CPU and the operating system what they have. It
// comes from the table of features, as base/cpu.cpp does.
#pragma once

#include "bundler/standalone/built_in_plan.hpp"

namespace ec::bundler {

/// The condition of an architecture's `#if`.
std::string_view condition_for(detail::architecture family);

/// Defines `ec_has` and an `EC_CPU_name` for each feature that is used; and if there are any
/// models, `ec_model`, which is the position of this CPU among them, or their number. Throws
/// `fatal_error` for more features than a word has bits.
std::string detection_code(detail::architecture family, const std::set<std::string>& used,
                           const std::vector<cpu_model>& models);

}  // namespace ec::bundler
