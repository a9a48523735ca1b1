// The tool's --json output. It is all in one file because nlohmann/json is slow to compile.
#pragma once

#include <ec/introspect.hpp>
#include <ec/resources.hpp>

#include "bundler/model.hpp"

namespace ec::bundler {

std::string generation_json(const std::vector<bundle>& ranked, const diagnostics& found,
                            const file_names& names);

std::string listing_json(const std::vector<any_bundle>& bundles);

std::string resources_json(const resource_report& report);

}  // namespace ec::bundler
