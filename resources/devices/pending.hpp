// How a buffer waits for its tasks, though it knows of no scheduler.
#pragma once

#include <ec/detail/buffer_range.hpp>

namespace ec::detail {

/// Each copy of the scheduling library lists one, for good.
struct task_source {
  void (*await)(const void* first, std::size_t bytes, access use);
  const task_source* next = nullptr;
};

EC_API void list_task_source(task_source& source);

/// Until such a use of the range would come after those of the tasks submitted so far.
void await_tasks(const buffer_range& range, access use);

}  // namespace ec::detail
