#pragma once

#include <ec/detail/api.hpp>
#include <iosfwd>

namespace ec {

/// A place in the user's source. The file is spelled as it was given to `ecbundle generate`.
struct location {
  const char* file = "";
  unsigned line = 0;
};

/// Writes `file:line`.
EC_API std::ostream& operator<<(std::ostream& out, const location& where);

}  // namespace ec
