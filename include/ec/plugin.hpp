// Loading variants for bundles that are already there. See docs/extending.md.
#pragma once

#include <ec/errors.hpp>

namespace ec {

/// A plugin was refused, and nothing has changed.
class EC_API plugin_error : public error {
 public:
  using error::error;
};

/// Loads a shared library made with `ecbundle generate --extend`, for good, and adds all of its
/// variants and strategies to their bundles, or none. Other threads may go on calling. Loading one
/// again does nothing. Throws `ec::plugin_error`.
EC_API void load_plugin(std::string_view path);

}  // namespace ec
