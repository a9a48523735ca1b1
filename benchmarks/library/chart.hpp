#pragma once

#include <map>
#include <string>

namespace bench {

/// Seconds by size, for each name.
using curves = std::map<std::string, std::map<std::size_t, double>>;

/// An SVG of the time for each element against the size, both on logarithmic axes. The curve named
/// `ours` is drawn as a broad band behind the others, and those of `peers` are dashed.
std::string draw(const std::string& title, const std::string& ours, const curves& own,
                 const curves& peers);

}  // namespace bench
