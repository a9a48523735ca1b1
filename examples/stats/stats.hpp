// All that callers see.
#pragma once

#include <ec/bundle.hpp>
#include <span>

namespace stats {

EC_BUNDLE
EC_METRIC(v.size())
float sum(std::span<const float> v);

}  // namespace stats
