// A longest common subsequence of two strings of bytes. Where there are several, which one is
// returned depends on the variant.
#pragma once

#include <ec/bundle.hpp>
#include <string>
#include <string_view>

namespace ec::lib {

EC_BUNDLE
EC_METRIC(a.size() * b.size())
EC_API std::string lcs(std::string_view a, std::string_view b);

}  // namespace ec::lib
