// Has `ec::buffer` wait for the tasks of every scheduler.
#pragma once

#include "scheduling/task_pool.hpp"

namespace ec::detail::scheduling {

void list_for_buffers(task_pool& pool);
/// Waits for any thread that is asking it.
void unlist_for_buffers(task_pool& pool);

}  // namespace ec::detail::scheduling
