// Warnings about names in the environment that name nothing.
#pragma once

#include <span>
#include <string>

#include "dispatch/registry.hpp"

namespace ec::detail {

/// Makes a resource's name known. Needs the registry's lock.
void declare_resource_name(std::string name);
/// The same for a variant that is in no table.
void declare_variant_name(std::string name);

/// Those declared, those that these bundles' clauses name, and the built-in kinds. Needs the lock.
std::vector<std::string> known_resource_names(std::span<bundle_state* const> bundles);

/// Warns of each unknown name, the first time that it is called. Needs the registry's lock.
void warn_of_typos_once(std::span<bundle_state* const> bundles);

}  // namespace ec::detail
