#pragma once

#include <ec/detail/api.hpp>

namespace ec::detail {

/// Runs `body(argument)` on a detached thread that is on no particular core, and takes none of the
/// program's signals. False if there is no thread to be had.
EC_API bool start_background_thread(void (*body)(void*), void* argument);

}  // namespace ec::detail
