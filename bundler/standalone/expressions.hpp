// Clauses as a standalone file has them, with no header of ours.
#pragma once

#include "bundler/standalone/section.hpp"

namespace ec::bundler {

/// Whether it names anything of ours but CPU features.
bool needs_runtime(const clause& part, const surroundings& around);

/// These add the features that they test to `used`.
std::string cpu_condition(const formula& whole, section_family family, std::set<std::string>& used);
std::string plain_code(const clause& part, const surroundings& around, section_family family,
                       std::set<std::string>& used);

/// The lines of `around` that are not about us.
std::vector<std::string> plain_declarations(const surroundings& around);

}  // namespace ec::bundler
