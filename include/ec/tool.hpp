// The tool's commands, for a program whose bundles are in no shared library. Link
// `ecbundle-planning`.
#pragma once

#include <ec/detail/api.hpp>

namespace ec {

/// Runs `list`, `verify`, `plan` or `report`, as `argv[1]` says, on this process's bundles, and
/// returns the exit status. It forks, so call it before using a device or starting threads.
EC_API int run_tool(int argc, const char* const* argv);

}  // namespace ec
