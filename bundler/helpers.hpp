// Which bundles and variants an adapter or a check belongs to. Whether its types then fit is left
// to the compiler: see <ec/detail/trials.hpp>.
#pragma once

#include "bundler/model.hpp"

namespace ec::bundler {

/// One of each, sorted by name, though every file that includes a header reports what it declares.
std::vector<helper> distinct(std::vector<helper> helpers);

/// An adapter goes to all overloads. A check goes to those with the most of its parameter types,
/// so that one for `float` does not judge `double` too.
void attach_to_overloads(const helper& each, const std::vector<bundle*>& overloads);

/// False if the adapter names no variant.
bool attach_to_variants(const helper& adapter, const std::vector<bundle*>& bundles);

}  // namespace ec::bundler
