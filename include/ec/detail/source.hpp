// All that generated code says of a function which an edit to its body, or to one above it,
// changes. `generate --details` puts these in a file of their own, which includes nothing else.
#pragma once

#include <cstdint>
#include <ec/location.hpp>

namespace ec::detail {

/// A hash of source code, and of the flags that it is compiled with.
using fingerprint = std::uint64_t;

struct source_record {
  location where;
  /// For a variant that can be planned: of its own code and what that names; and of all that it
  /// could possibly reach.
  fingerprint code = 0;
  fingerprint reach = 0;
};

}  // namespace ec::detail
