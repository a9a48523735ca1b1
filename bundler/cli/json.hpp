// The tool's --json output. It is all in one file because nlohmann/json is slow to compile.
#pragma once

#include <ec/introspect.hpp>

#include "bundler/model.hpp"

namespace ec::bundler {

std::string generation_json(const std::vector<bundle>& ranked, const diagnostics& found,
                            const file_names& names);

std::string listing_json(const std::vector<any_bundle>& bundles);

}  // namespace ec::bundler
